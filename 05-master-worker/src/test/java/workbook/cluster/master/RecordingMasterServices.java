package workbook.cluster.master;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import workbook.cluster.api.protocol.MasterMessage.Heartbeat;
import workbook.cluster.api.protocol.MasterMessage.RegisterWorker;
import workbook.cluster.api.protocol.WorkerId;

/** Records the calls that the exercise's methods make. */
final class RecordingMasterServices implements MasterServices {
    /** The only message for which {@link #handle} returns true. */
    static final String SERVICE_MESSAGE = "service message";

    record ServiceCall(String method, List<?> arguments) {
        static ServiceCall of(String method, Object... arguments) {
            return new ServiceCall(method, List.of(arguments));
        }

        @Override
        public String toString() {
            return method + arguments;
        }
    }

    final List<ServiceCall> calls = new ArrayList<>();
    final List<WorkerId> removedWorkers = new ArrayList<>();
    final List<List<WorkerId>> publishedWorkerLists = new ArrayList<>();

    /** Runs inside each recorded call. */
    Consumer<ServiceCall> listener = _ -> {};

    /** Receives each {@code onPersisted} callback. */
    Consumer<Runnable> persistence = Runnable::run;

    @Override
    public void start() {
        recordCall("start");
    }

    @Override
    public void validateAndPersist(RegisterWorker request, Runnable onPersisted) {
        persistence.accept(onPersisted);
    }

    @Override
    public void cancelPendingRegistration(WorkerId worker) {
        // Not recorded: this call is not part of the exercise, and an answer may omit it.
    }

    @Override
    public void onWorkerRegistered(RegisterWorker request) {
        recordCall("onWorkerRegistered", request);
    }

    @Override
    public void onHeartbeat(Heartbeat heartbeat) {
        recordCall("onHeartbeat", heartbeat);
    }

    @Override
    public void onWorkerRemoved(WorkerId worker, WorkerRemovalReason reason) {
        removedWorkers.add(worker);
        recordCall("onWorkerRemoved", worker, reason);
    }

    @Override
    public void publishAliveWorkers(List<WorkerId> alive) {
        publishedWorkerLists.add(alive);
        recordCall("publishAliveWorkers", alive);
    }

    @Override
    public boolean handle(Object message) {
        recordCall("handle", message);
        return message.equals(SERVICE_MESSAGE);
    }

    private void recordCall(String method, Object... arguments) {
        calls.add(ServiceCall.of(method, arguments));
        listener.accept(calls.getLast());
    }
}
