package workbook.cluster.worker;

import workbook.actors.api.Props;
import workbook.cluster.api.protocol.ExecutorSpec;

/** Creates executors, so that the worker does not depend on job code. */
@FunctionalInterface
public interface ExecutorFactory {
    /**
     * Returns the {@code Props} of the executor for {@code spec}, which runs as a child of the worker. It is stopped
     * when the master releases it, and is never restarted: if it throws or stops, the master replaces it under a new
     * id.
     */
    Props createExecutorProps(ExecutorSpec spec);
}
