import { setParams, useLocation } from "../routing/location";
import { Switch } from "./Switch";

/** The value of a parameter that has a few, of which the first is the default. */
export function useChoice<T extends string>(name: string, choices: readonly [T, ...T[]]): T {
  const given = useLocation().searchParams.get(name);
  return choices.find((choice) => choice === given) ?? choices[0];
}

interface Props {
  name: string;
  label: string;
  choices: readonly [string, ...string[]];
}

export function ParamChoice({ name, label, choices }: Props) {
  const value = useChoice(name, choices);
  return (
    <label class="param-field">
      {label}
      <select value={value} onChange={(event) => setParams({ [name]: event.currentTarget.value })}>
        {choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    </label>
  );
}

/** The same as a row of buttons. */
export function ParamSwitch({ name, label, choices }: Props) {
  const value = useChoice(name, choices);
  const choose = (choice: string) => setParams({ [name]: choice === choices[0] ? null : choice });
  return <Switch label={label} choices={choices} value={value} onChange={choose} />;
}
