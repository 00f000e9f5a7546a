package workbook.cluster.api.protocol;

import java.time.Duration;

/** Suspends a demo worker for {@code duration}, to simulate a long GC pause. Other workers do not handle it. */
public record PauseHost(Duration duration) {
    public PauseHost {
        MessageValidation.checkInterval(duration);
    }
}
