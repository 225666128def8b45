import { useEffect, useRef, useState } from "preact/hooks";

/** A shell command with a button that copies it. */
export function Command({ label, text }: { label: string; text: string }) {
  const code = useRef<HTMLElement>(null);
  const [outcome, setOutcome] = useState<string | null>(null);

  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(null), 2500);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      // Browsers offer no clipboard over plain HTTP, except on loopback.
      if (code.current) getSelection()?.selectAllChildren(code.current);
      setOutcome("Press Ctrl+C");
    }
  }

  return (
    <div class="command">
      <p>
        {label}
        <button type="button" class="text-button" aria-live="polite" onClick={() => void copy()}>
          {outcome ?? "Copy"}
        </button>
      </p>
      <code ref={code}>{text}</code>
    </div>
  );
}
