export function Logo() {
  return (
    <span class="logo">
      <svg viewBox="0 0 32 32" width="18" height="18" aria-hidden="true">
        <rect x="1" y="1" width="14" height="14" rx="3" fill="#0072b2" />
        <rect x="17" y="1" width="14" height="14" rx="3" fill="#009e73" />
        <rect x="1" y="17" width="14" height="14" rx="3" fill="#0072b2" />
        <rect x="17" y="17" width="14" height="14" rx="3" fill="#a9b6c6" />
      </svg>
      CoreAtlas
    </span>
  );
}
