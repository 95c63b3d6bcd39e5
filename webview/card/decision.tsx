// The verdict, or the answer. It stays in view while the card scrolls.
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Action } from '../../src/editor/protocol/messages';
import type { Ask, TaskCard } from '../../src/editor/protocol/view';
import { act, useSaved } from '../host';
import { Button, Checkbox } from '../toolkit';

export function Decision({ card, ask }: { card: TaskCard; ask: Ask }): VNode {
  const target = { spec: card.spec, task: card.task.key, attempt: card.attempt ?? 1 };
  const draft = JSON.stringify(target);
  const [feedback, setFeedback] = useSaved(`feedback ${draft}`, '');
  const [remember, setRemember] = useSaved(`remember ${draft}`, false);
  const [isBusy, setBusy] = useState(false);
  const [isMissing, setMissing] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  const isQuestion = ask.kind === 'question';
  const comments = card.comments.length;

  const send = (action: Action, event: UIEvent): void => {
    if (isBusy || event.detail > 1) return;
    setBusy(true);
    void act(action).then(() => setBusy(false));
  };
  const reject = (event: UIEvent): void => {
    if (feedback.trim() || comments > 0) {
      send({ type: 'reject', ...target, feedback, remember }, event);
      return;
    }
    setMissing(true);
    box.current?.focus();
  };
  const hint = comments === 1 ? 'One line comment goes with it.' : `${comments} line comments go with it.`;
  const approveButton = (
    <Button
      secondary={ask.kind !== 'review'}
      disabled={isBusy}
      onClick={(event) => send({ type: 'approve', ...target }, event)}
    >
      Approve
    </Button>
  );
  const rejectButton = (
    <Button secondary={ask.kind === 'review'} disabled={isBusy} onClick={reject}>
      {isQuestion ? 'Send Answer' : 'Reject'}
    </Button>
  );
  return (
    <div class="decision">
      <textarea
        id="feedback"
        ref={box}
        rows={2}
        aria-label="Feedback"
        aria-invalid={isMissing}
        aria-describedby="feedback-hint"
        placeholder={isQuestion ? 'Your answer' : 'Feedback for the next attempt'}
        value={feedback}
        onInput={({ currentTarget }) => {
          setFeedback(currentTarget.value);
          setMissing(false);
        }}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && reject(event)}
      />
      <div id="feedback-hint">
        {isMissing && comments === 0 && (
          <p class="invalid" role="alert">
            {isQuestion ? 'Write your answer first.' : 'Say what should change, here or in a line comment.'}
          </p>
        )}
        {comments > 0 && <p class="dim">{hint}</p>}
      </div>
      {!isQuestion && (feedback !== '' || comments > 0) && (
        <Checkbox label="Remember this for later" checked={remember} onChange={setRemember} />
      )}
      <div class="buttons">
        {isQuestion ? rejectButton : approveButton}
        {isQuestion ? approveButton : rejectButton}
      </div>
    </div>
  );
}
