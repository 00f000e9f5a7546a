package workbook.actors.internal;

import workbook.actors.PooledMailboxTest;
import workbook.actors.spi.ActorMessageQueue;
import workbook.actors.spi.Envelope;
import workbook.actors.spi.MessageQueue;

/** Runs the tests of exercise 4.2 on {@link ActorMessageQueue}. */
class MailboxOnActorMessageQueueTest extends PooledMailboxTest {
    @Override
    protected MessageQueue<Integer> createMessageQueue() {
        ActorMessageQueue delegate = new ActorMessageQueue();
        return new MessageQueue<>() {
            @Override
            public void enqueue(Integer message) {
                delegate.enqueue(new Envelope(message, null));
            }

            @Override
            public Integer poll() {
                return delegate.poll() instanceof Envelope envelope ? (Integer) envelope.message() : null;
            }

            @Override
            public boolean isEmpty() {
                return delegate.isEmpty();
            }
        };
    }
}
