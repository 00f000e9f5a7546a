package workbook.integrations.benchmarks.actors;

/** The messages of the local workloads, on both engines. */
final class WorkloadMessages {
    private WorkloadMessages() {}

    enum Signal {
        START_ROUND,
        PING,
        PONG,
        INCREMENT,
        REPORT
    }

    record Token(long hops) {}

    record Angle(double radians) {
        /** Computes Savina's unit of work. Returns 1 if the squared sine is positive, otherwise 0. */
        int computeWorkUnit() {
            double sine = Math.sin(radians);
            return sine * sine > 0 ? 1 : 0;
        }
    }

    /** The result of a workload. The parent actor stops when it receives this message. */
    record Total(long count) {}
}
