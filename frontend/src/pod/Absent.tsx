import type { NoPod } from "../api/types";
import { Link } from "../routing/Link";
import { Moment, MomentLink } from "../time/Moment";
import { Command } from "../ui/Command";
import { Message } from "../ui/Message";

const NAME = /^[a-z\d][a-z\d.-]*$/;

export function Absent({ namespace, name, absence }: { namespace: string; name: string; absence: NoPod }) {
  const last = absence.last_observed_at === null ? null : Date.parse(absence.last_observed_at);
  // The names come from the address, which anybody may have written, and the command is made to be pasted in a shell.
  const mayBePending = absence.code === "unknown-pod" && last === null && NAME.test(namespace) && NAME.test(name);
  return (
    <Message title={`No verdict on ${namespace}/${name}`}>
      {absence.node !== null && last !== null ? (
        <p>
          This pod is gone. It was last seen on {absence.node} at <Moment at={last} />.
        </p>
      ) : (
        <p>{absence.detail}</p>
      )}
      {last !== null && <MomentLink at={last}>Go to its last data</MomentLink>}
      {mayBePending && (
        <>
          <p>
            If it is Pending, paste its manifest into <Link href="fit">Fit</Link>, which says of each node whether it
            has the CPUs, and if not, why.
          </p>
          <Command label="Get its manifest with" text={`kubectl -n ${namespace} get pod ${name} -o yaml`} />
        </>
      )}
    </Message>
  );
}
