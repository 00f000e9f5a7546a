package workbook.cluster.internal.simulation;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.fixtures.MembershipInvariants;
import workbook.cluster.master.MasterEvent;
import workbook.cluster.worker.WorkerEvent;
import workbook.cluster.worker.WorkerSettings;

/** Checks the membership invariants: live workers stay registered, dead ones are removed, none is over-committed. */
final class MembershipListener implements ClusterListener {
    private final MembershipInvariants invariants;
    private final Map<WorkerId, Consumer<WorkerEvent>> workers = new HashMap<>();
    private Consumer<MasterEvent> master;

    MembershipListener(MembershipInvariants invariants) {
        this.invariants = invariants;
    }

    @Override
    public void onMasterStarted() {
        master = invariants.createMasterListener();
    }

    @Override
    public void onWorkerStarted(WorkerSettings settings) {
        workers.put(settings.id(), invariants.createWorkerListener(settings));
    }

    @Override
    public void onMasterEvent(MasterEvent event) {
        master.accept(event);
    }

    @Override
    public void onWorkerEvent(WorkerId worker, WorkerEvent event) {
        workers.get(worker).accept(event);
    }
}
