package workbook.cluster.tutorial;

import java.time.Duration;
import workbook.kit.time.Cancellable;

/**
 * The actor system's scheduler, as in Akka. A task repeats until it is cancelled, even if the actor that scheduled it
 * restarts or stops.
 */
@FunctionalInterface
public interface SystemScheduler {
    Cancellable scheduleWithFixedDelay(Duration interval, Runnable task);
}
