package workbook.integrations.pekko;

import java.time.Duration;
import workbook.actors.api.TimerScheduler;

/** Wraps the Pekko {@code TimerScheduler} of one actor. Confined to the actor. */
record PekkoTimers(org.apache.pekko.actor.TimerScheduler timers) implements TimerScheduler {
    @Override
    public void startSingleTimer(Object key, Object message, Duration delay) {
        timers.startSingleTimer(key, message, delay);
    }

    @Override
    public void startTimerWithFixedDelay(Object key, Object message, Duration interval) {
        timers.startTimerWithFixedDelay(key, message, interval);
    }

    @Override
    public boolean isTimerActive(Object key) {
        return timers.isTimerActive(key);
    }

    @Override
    public void cancel(Object key) {
        timers.cancel(key);
    }

    @Override
    public void cancelAll() {
        timers.cancelAll();
    }
}
