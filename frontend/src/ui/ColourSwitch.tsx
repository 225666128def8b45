interface Props<Mode> {
  modes: readonly Mode[];
  value: Mode;
  onChange: (mode: Mode) => void;
}

export function ColourSwitch<Mode extends string>({ modes, value, onChange }: Props<Mode>) {
  return (
    <div class="segmented" role="group" aria-label="Colour by">
      {modes.map((mode) => (
        <button key={mode} type="button" aria-pressed={mode === value} onClick={() => onChange(mode)}>
          {mode}
        </button>
      ))}
    </div>
  );
}
