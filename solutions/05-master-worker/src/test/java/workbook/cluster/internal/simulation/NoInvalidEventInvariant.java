package workbook.cluster.internal.simulation;

import workbook.actors.api.SystemEvent;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.kit.sim.InvariantDescription;
import workbook.kit.sim.Simulation;
import workbook.machines.api.event.JobEventType;

/** No state machine receives an invalid event, and no actor throws or leaves a message unhandled. */
record NoInvalidEventInvariant(Simulation sim) implements ClusterListener {
    private static final InvariantDescription RULE = new InvariantDescription(
            "No delayed or duplicate event or message is invalid.", "which message order is not handled?");

    @Override
    public void onDriverEvent(DriverEvent event) {
        if (event instanceof DriverEvent.StateChanged change && change.eventType() == JobEventType.INTERNAL_ERROR) {
            sim.reportViolation(RULE, "driver received an invalid event in job state " + change.from());
        }
    }

    @Override
    public void onSystemEvent(String node, SystemEvent systemEvent) {
        if (systemEvent instanceof SystemEvent.ActorFailed failed) {
            sim.reportViolation(
                    RULE, node + " throws " + failed.cause().getClass().getSimpleName() + " in " + failed.actor());
        } else if (systemEvent instanceof SystemEvent.UnhandledMessage unhandled) {
            sim.reportViolation(RULE, node + " did not handle " + unhandled.message() + " in " + unhandled.recipient());
        }
    }
}
