package workbook.actors;

import java.time.Duration;
import java.util.function.Consumer;
import workbook.actors.api.TimerScheduler;
import workbook.actors.spi.CancellableMessage;
import workbook.kit.Todo;
import workbook.kit.time.Scheduler;

/**
 * Exercise 4.6. The timers of one actor. These methods and {@link CancellableMessage#takeMessage} are confined to the
 * actor. Scheduled tasks run on another thread: they may only pass a tick (a {@code CancellableMessage}) to
 * {@code mailbox}.
 *
 * <ul>
 *   <li>Rule 14: the message of a cancelled or replaced timer is never delivered, even if its tick is in the mailbox.
 *       Its scheduled task is cancelled too.
 *   <li>Rule 15: a periodic timer has at most one pending tick. The next interval starts in that tick's
 *       {@code takeMessage}.
 * </ul>
 *
 * <p>This object does not retain the key and the message of a timer that has ended, except that the key may stand for
 * an equal key of an active timer. A tick in the mailbox may retain both. Assume that {@code scheduler} never throws.
 */
public final class ActorTimers implements TimerScheduler {
    private final Scheduler scheduler;
    private final Consumer<CancellableMessage> mailbox;

    public ActorTimers(Scheduler scheduler, Consumer<CancellableMessage> mailbox) {
        this.scheduler = scheduler;
        this.mailbox = mailbox;
    }

    /** Starts a timer that is active until its tick's {@code takeMessage} is called. {@code delay} may be zero. */
    @Override
    public void startSingleTimer(Object key, Object message, Duration delay) {
        // TODO 4.6, step 1: Schedule a task that enqueues a CancellableMessage for message. About 17 lines.
        throw new Todo("4.6", "start a timer");
    }

    @Override
    public boolean isTimerActive(Object key) {
        // TODO 4.6, step 1: Keep a map from key to timer. About 1 line.
        throw new Todo("4.6", "return whether a timer is active");
    }

    /** Does nothing if no timer has {@code key}. */
    @Override
    public void cancel(Object key) {
        // TODO 4.6, step 2: Its task may have run already. Starting a timer cancels any timer with the same key.
        // About 5 lines.
        throw new Todo("4.6", "cancel a timer");
    }

    @Override
    public void cancelAll() {
        // TODO 4.6, step 2: The runtime calls this when the actor stops or restarts. About 1 line.
        throw new Todo("4.6", "cancel every timer");
    }

    /** Throws {@link IllegalArgumentException}, and changes no timer, unless {@code interval} is positive. */
    @Override
    public void startTimerWithFixedDelay(Object key, Object message, Duration interval) {
        // TODO 4.6, step 3: A scheduled task runs only once. Where do you schedule the next one? About 5 lines.
        throw new Todo("4.6", "start a periodic timer");
    }
}
