package workbook.dashboard;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import workbook.kit.time.ManualClock;
import workbook.kit.visualization.ParameterValues;

class SessionRegistryTest {
    private final ManualClock clock = new ManualClock();
    private final TickVisualization visualization = new TickVisualization();
    private final SessionRegistry registry = new SessionRegistry(clock, 2);

    @Test
    void evictsIdleSessionAndClosesItsRun() throws IOException {
        String idleId = addSession();
        String activeId = addSession();
        clock.advanceBy(SessionRegistry.IDLE_TIMEOUT);
        assertThat(registry.findSession(activeId)).isPresent();
        clock.advanceBy(ofSeconds(1));
        registry.evictSessions();

        assertThat(registry.findSession(idleId)).isEmpty();
        assertThat(registry.findSession(activeId)).isPresent();
        assertThat(visualization.closeCount).hasValue(1);
    }

    @Test
    void evictsLeastRecentlyUsedSessionAtCapacity() throws IOException {
        String first = addSession();
        String second = addSession();
        assertThat(registry.findSession(first)).isPresent();
        addSession();

        assertThat(registry.findSession(second)).isEmpty();
        assertThat(registry.findSession(first)).isPresent();
    }

    @Test
    void closesExistingAndSubsequentlyAddedSessions() throws IOException {
        addSession();
        registry.close();
        addSession();

        assertThat(visualization.closeCount).hasValue(2);
    }

    private String addSession() throws IOException {
        return registry.addSession(new ViewerSession(visualization, ParameterValues.DEFAULTS, List.of()));
    }
}
