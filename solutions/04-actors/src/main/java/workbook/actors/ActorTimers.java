package workbook.actors;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import workbook.actors.api.TimerScheduler;
import workbook.actors.spi.CancellableMessage;
import workbook.kit.time.Cancellable;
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
    // @drop table 1
    private final Map<Object, ActiveTimer> activeTimers = new LinkedHashMap<>();
    private long nextGeneration;

    /** {@code generation} distinguishes this timer from earlier timers with the same key. */
    private record ActiveTimer(long generation, Cancellable task) {}
    // @end

    public ActorTimers(Scheduler scheduler, Consumer<CancellableMessage> mailbox) {
        this.scheduler = scheduler;
        this.mailbox = mailbox;
    }

    /** Starts a timer that is active until its tick's {@code takeMessage} is called. {@code delay} may be zero. */
    @Override
    public void startSingleTimer(Object key, Object message, Duration delay) {
        // @drop replace 2
        cancel(key);
        // @end
        // @todo single 1 start a timer
        // @say Schedule a task that enqueues a CancellableMessage for message.
        scheduleTimer(key, message, delay, () -> activeTimers.remove(key));
        // @end
    }

    @Override
    public boolean isTimerActive(Object key) {
        // @todo active 1 return whether a timer is active
        // @say Keep a map from key to timer.
        return activeTimers.containsKey(key);
        // @end
    }

    /** Does nothing if no timer has {@code key}. */
    @Override
    public void cancel(Object key) {
        // @todo cancel 2 cancel a timer
        // @say Its task may have run already.
        // @say Starting a timer cancels any timer with the same key.
        ActiveTimer timer = activeTimers.remove(key);
        if (timer != null) {
            timer.task().cancel();
        }
        // @end
    }

    @Override
    public void cancelAll() {
        // @todo cancel-all 2 cancel every timer
        // @say The runtime calls this when the actor stops or restarts.
        List.copyOf(activeTimers.keySet()).forEach(this::cancel);
        // @end
    }

    /** Throws {@link IllegalArgumentException}, and changes no timer, unless {@code interval} is positive. */
    @Override
    public void startTimerWithFixedDelay(Object key, Object message, Duration interval) {
        // @todo periodic 3 start a periodic timer
        // @say A scheduled task runs only once. Where do you schedule the next one?
        if (!interval.isPositive()) {
            throw new IllegalArgumentException("interval must be positive, but is " + interval);
        }
        cancel(key);
        // @part repeat
        scheduleTimer(key, message, interval, () -> startTimerWithFixedDelay(key, message, interval));
        // @end
        // @end
    }
    // @drop start-timer 1

    private void scheduleTimer(Object key, Object message, Duration delay, Runnable onDelivery) {
        long generation = nextGeneration++;
        CancellableMessage tick = () -> {
            // @part is-current
            ActiveTimer current = activeTimers.get(key);
            if (current == null || current.generation() != generation) {
                return Optional.empty();
            }
            // @end
            onDelivery.run();
            return Optional.of(message);
        };
        // @part schedule
        Cancellable task = scheduler.schedule(delay, () -> mailbox.accept(tick));
        // @end
        activeTimers.put(key, new ActiveTimer(generation, task));
    }
    // @end
}
