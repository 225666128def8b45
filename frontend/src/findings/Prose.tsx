import { PodLink, podOf } from "../pod/PodLink";

interface Props {
  text: string;
  /** The containers among these become links to their pods, on `node`. */
  subjects?: readonly (string | null)[];
  node?: string;
}

/** A finding's text. A line never breaks inside a CPU range or a time, since half of one reads as another number. */
export function Prose({ text, subjects = [], node }: Props) {
  const named = new Set(subjects.filter((subject) => subject && podOf(subject)));
  const words = named.size ? text.split(/([\w.-]+\/[\w.-]+\/[\w-]+)/) : [text];
  return (
    <>
      {words.map((part, index) =>
        named.has(part) ? <PodLink key={index} subject={part} node={node} /> : <Unbroken key={index} text={part} />,
      )}
    </>
  );
}

function Unbroken({ text }: { text: string }) {
  return (
    <>
      {text.split(/(\d+(?:-\d+){1,2})/).map((part, index) =>
        index % 2 ? (
          <span key={index} class="unbroken">
            {part}
          </span>
        ) : (
          part
        ),
      )}
    </>
  );
}
