import { Switch } from "./Switch";

interface Props<Mode> {
  modes: readonly Mode[];
  value: Mode;
  onChange: (mode: Mode) => void;
}

export function ColourSwitch<Mode extends string>({ modes, ...state }: Props<Mode>) {
  return <Switch label="Colour by" choices={modes} {...state} />;
}
