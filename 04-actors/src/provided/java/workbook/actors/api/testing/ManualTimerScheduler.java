package workbook.actors.api.testing;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import workbook.actors.api.TimerScheduler;
import workbook.kit.time.Cancellable;
import workbook.kit.time.ManualClock;

/** Timers that deliver each tick synchronously, without a mailbox. Not thread-safe. */
final class ManualTimerScheduler implements TimerScheduler {
    private record ScheduledTimer(Object key, Cancellable task) {}

    private final ManualClock clock;
    private final Consumer<Object> actor;
    private final List<ScheduledTimer> timers = new ArrayList<>();

    ManualTimerScheduler(ManualClock clock, Consumer<Object> actor) {
        this.clock = clock;
        this.actor = actor;
    }

    @Override
    public void startSingleTimer(Object key, Object message, Duration delay) {
        scheduleTimer(key, message, delay, false);
    }

    @Override
    public void startTimerWithFixedDelay(Object key, Object message, Duration interval) {
        if (!interval.isPositive()) {
            throw new IllegalArgumentException("interval must be positive, but is " + interval);
        }
        scheduleTimer(key, message, interval, true);
    }

    @Override
    public boolean isTimerActive(Object key) {
        return timers.stream().map(ScheduledTimer::key).anyMatch(key::equals);
    }

    @Override
    public void cancel(Object key) {
        cancelMatching(key::equals);
    }

    @Override
    public void cancelAll() {
        cancelMatching(any -> true);
    }

    private void scheduleTimer(Object key, Object message, Duration delay, boolean repeats) {
        cancel(key);
        timers.add(new ScheduledTimer(key, clock.schedule(delay, () -> {
            cancel(key);
            if (repeats) {
                scheduleTimer(key, message, delay, true);
            }
            actor.accept(message);
        })));
    }

    private void cancelMatching(Predicate<Object> keyFilter) {
        List<ScheduledTimer> matching =
                timers.stream().filter(timer -> keyFilter.test(timer.key())).toList();
        timers.removeAll(matching);
        matching.forEach(timer -> timer.task().cancel());
    }
}
