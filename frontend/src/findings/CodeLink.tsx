/** A finding's code, as a link to its page in the manual, which the dashboard serves. */
export function CodeLink({ code }: { code: string }) {
  return (
    <a
      class="unbroken"
      href={`docs/findings/${encodeURIComponent(code)}`}
      title={`What ${code} means, and how to fix it`}
    >
      {code}
    </a>
  );
}

export function CodeLinks({ codes }: { codes: string[] }) {
  return <>{codes.flatMap((code, index) => [index ? ", " : "", <CodeLink key={code} code={code} />])}</>;
}
