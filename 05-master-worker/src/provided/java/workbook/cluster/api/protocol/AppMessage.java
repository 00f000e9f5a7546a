package workbook.cluster.api.protocol;

import java.time.Duration;
import java.util.List;

/** The master's replies to an application heartbeat. */
public sealed interface AppMessage {
    AppId app();

    /**
     * The complete list of the application's running executors.
     *
     * @param timeout the maximum time between heartbeats that the master allows
     */
    record ExecutorGrant(AppId app, AssignmentVersion version, Duration timeout, List<RunningExecutor> executors)
            implements AppMessage {
        public ExecutorGrant {
            executors = List.copyOf(executors);
            MessageValidation.checkInterval(timeout);
        }
    }

    /** The master is recovering after a restart. The executors of the last grant remain valid. */
    record MasterRecovering(AppId app) implements AppMessage {}

    /** The application has ended in {@code finalState}, and gets no more executors. */
    record AppRemoved(AppId app, AppState finalState) implements AppMessage {}

    /** The application was not registered, because the master already has {@code maxActiveApps} applications. */
    record AppRejected(AppId app, int maxActiveApps) implements AppMessage {}
}
