import { useState } from "preact/hooks";

import { deleteReceiver, listReceivers, type Receiver, saveReceiver } from "../api/alerting";
import { Listed } from "../api/Listed";
import { usePolled } from "../api/useAnswerAt";
import { Action } from "../forms/Action";
import { EditButton, Editing } from "../forms/editing";
import { useRights } from "../session/rights";
import { When } from "../time/Moment";
import { plural } from "../ui/format";
import { NewSecrets, type Secret } from "../ui/NewSecrets";
import { Records } from "../ui/Records";
import { AlertingSection } from "./AlertingSection";
import { DeliveryLog } from "./DeliveryLog";
import { KINDS, ReceiverForm } from "./ReceiverForm";
import { FROM_FILE, SettingName } from "./SettingName";
import { REFRESH_MS, useRenewal } from "./status";
import { TestButton } from "./TestButton";

export function ReceiversScreen() {
  const answer = usePolled(listReceivers, REFRESH_MS);
  const onChange = useRenewal(answer);
  const { administer } = useRights();
  const [secrets, setSecrets] = useState<Secret[]>([]);
  const keepSecret = ({ name, secret }: Receiver) => secret && setSecrets((old) => [{ name, secret }, ...old]);
  return (
    <AlertingSection aside={administer && <EditButton id="new">New receiver</EditButton>}>
      <NewSecrets secrets={secrets} onChange={setSecrets} />
      <Listed what="the receivers" answer={answer}>
        {(receivers) => (
          <>
            {administer && (
              <Editing items={receivers.filter(({ read_only }) => !read_only)} onChange={onChange}>
                {(props) => <ReceiverForm {...props} isFirst={receivers.length === 0} onSaved={keepSecret} />}
              </Editing>
            )}
            <Records
              label="Receivers"
              items={receivers}
              empty="There are no receivers, so alerts show here and nowhere else. An admin can add a webhook, an Alertmanager, email, Slack, Teams or PagerDuty."
              columns={{
                Receiver: (receiver) => (
                  <>
                    <SettingName setting={receiver} /> {receiver.default && <span class="badge">default</span>}
                  </>
                ),
                "Sends to": ({ kind, address, to }) => (
                  <>
                    {KINDS[kind]}
                    <small>{to?.length ? to.join(", ") : address}</small>
                  </>
                ),
                "Last delivery": ({ last_delivered_at, last_error, waiting }) => (
                  <>
                    <When at={last_delivered_at} />
                    {waiting > 0 && <small>{plural(waiting, "message")} waiting</small>}
                    {last_error && <p class="field-error">{last_error}</p>}
                  </>
                ),
                "": (receiver) => administer && <ReceiverActions receiver={receiver} onDone={onChange} />,
              }}
            />
            {receivers.length > 0 && <DeliveryLog receivers={receivers.map(({ name }) => name)} />}
          </>
        )}
      </Listed>
    </AlertingSection>
  );
}

function ReceiverActions({ receiver: { id, enabled, read_only }, onDone }: { receiver: Receiver; onDone: () => void }) {
  return (
    <>
      <TestButton receiver={id} onDone={onDone} />
      {read_only ? (
        FROM_FILE
      ) : (
        <>
          <EditButton id={id}>Edit</EditButton>
          <Action send={() => saveReceiver(id, { enabled: !enabled })} onDone={onDone}>
            {enabled ? "Turn off" : "Turn on"}
          </Action>
          <Action send={() => deleteReceiver(id)} onDone={onDone} confirm="Its log goes with it.">
            Delete
          </Action>
        </>
      )}
    </>
  );
}
