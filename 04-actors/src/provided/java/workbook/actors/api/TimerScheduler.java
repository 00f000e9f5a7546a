package workbook.actors.api;

import java.time.Duration;

/**
 * Schedules messages from an actor to itself. Starting a timer cancels any timer with an equal {@code key}. After a
 * timer is cancelled, or the actor stops or restarts, its message is never delivered, even if it is already in the
 * mailbox. Confined to the actor.
 */
public interface TimerScheduler {
    void startSingleTimer(Object key, Object message, Duration delay);

    /** Sends {@code message} after each {@code interval}. Ticks that are missed during a pause are skipped. */
    void startTimerWithFixedDelay(Object key, Object message, Duration interval);

    /** Returns whether the timer with {@code key} will still deliver a message. */
    boolean isTimerActive(Object key);

    void cancel(Object key);

    void cancelAll();
}
