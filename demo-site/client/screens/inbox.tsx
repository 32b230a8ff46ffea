import { Lock, Send } from "lucide-react";
import { Pigeonhole, useMailbox } from "../components/pigeonhole.tsx";
import { TextArea } from "../components/text-area.tsx";
import type { Mailbox } from "../lib/api.ts";
import { useRetainedState } from "../lib/use-retained-state.ts";

type Message = Mailbox["messages"][number];

/** Sample mail to answer, which gives the visitor something of their own to write. */
export function Inbox() {
  const mailboxState = useMailbox();
  const { mailbox, isLocked, error } = mailboxState;
  const [selected, setSelected] = useRetainedState("selected message", 0);
  const message = mailbox?.messages[selected];

  return (
    <Pigeonhole tab="#inbox" {...mailboxState}>
      {message ? (
        <div className="inbox">
          <ul aria-label="Messages">
            {mailbox.messages.map(({ from, subject, received }, index) => (
              <li key={subject}>
                <button type="button" aria-current={index === selected} onClick={() => setSelected(index)}>
                  <strong>{from}</strong> <small>{received}</small> <span>{subject}</span>
                </button>
              </li>
            ))}
          </ul>
          <MessageView message={message} />
        </div>
      ) : (
        <div className="vacant">
          {isLocked && (
            <>
              <Lock /> Mail is hidden while the session is locked. Your drafts are kept.
            </>
          )}
          {!isLocked && !error && "Loading your mail…"}
        </div>
      )}
    </Pigeonhole>
  );
}

function MessageView({ message }: { message: Message }) {
  const [replies, setReplies] = useRetainedState<string[]>(`replies to ${message.subject}`, []);
  const [draft, setDraft] = useRetainedState(`draft for ${message.subject}`, "");
  return (
    <article className="stack">
      <h2>{message.subject}</h2>
      <p className="sender">
        <span aria-hidden="true">{message.from[0]}</span>
        <strong>{message.from}</strong> to you
      </p>
      <p>{message.body}</p>
      {replies.map((reply, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: replies are only appended.
        <blockquote key={index}>
          <strong>You replied</strong> {reply}
        </blockquote>
      ))}
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          setReplies([...replies, draft]);
          setDraft("");
        }}
      >
        <TextArea
          label="Your reply"
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
          rows={7}
          placeholder="Two or three sentences"
          required
        />
        <div className="spread">
          <small className="muted">Sample mail. Replies stay in this page.</small>
          <button type="submit" className="primary">
            <Send /> Reply
          </button>
        </div>
      </form>
    </article>
  );
}
