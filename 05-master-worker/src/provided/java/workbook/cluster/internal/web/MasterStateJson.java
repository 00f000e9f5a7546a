package workbook.cluster.internal.web;

import java.time.Instant;
import java.util.List;
import java.util.function.ToLongFunction;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.master.MasterState;

/** Converts a master's state to JSON with Spark's field names. Memory is in MiB, and times are epoch milliseconds. */
final class MasterStateJson {
    private MasterStateJson() {}

    static ObjectNode toJson(MasterState state, Instant now) {
        List<MasterState.WorkerView> alive = state.getAliveWorkers();
        ObjectNode json =
                JsonNodeFactory.instance.objectNode().put("url", state.address().toUrl());
        ArrayNode workers = json.putArray("workers");
        state.workers().forEach(worker -> writeFields(worker, workers.addObject(), now));
        json.put("aliveworkers", alive.size())
                .put("cores", sumBy(alive, worker -> worker.total().cores()))
                .put("coresused", sumBy(alive, worker -> worker.used().cores()))
                .put("memory", sumBy(alive, worker -> worker.total().memoryMiB()))
                .put("memoryused", sumBy(alive, worker -> worker.used().memoryMiB()));
        ArrayNode active = json.putArray("activeapps");
        state.activeApps().forEach(app -> writeFields(app, active.addObject(), now));
        ArrayNode completed = json.putArray("completedapps");
        state.completedApps().forEach(app -> writeFields(app, completed.addObject(), now));
        return json.put("status", state.status().name());
    }

    static long countCores(MasterState.AppView app) {
        return sumBy(app.executors(), executor -> executor.resources().cores());
    }

    private static <T> long sumBy(List<T> items, ToLongFunction<T> mapper) {
        return items.stream().mapToLong(mapper).sum();
    }

    private static void writeFields(MasterState.WorkerView worker, ObjectNode json, Instant now) {
        Resources free = worker.total().minus(worker.used());
        json.put("id", worker.id().toString())
                .put("host", worker.id().address().host())
                .put("port", worker.id().address().port())
                .put("cores", worker.total().cores())
                .put("coresused", worker.used().cores())
                .put("coresfree", free.cores())
                .put("memory", worker.total().memoryMiB())
                .put("memoryused", worker.used().memoryMiB())
                .put("memoryfree", free.memoryMiB())
                .put("state", worker.state().name())
                .put("lastheartbeat", now.minus(worker.timeSinceHeartbeat()).toEpochMilli());
    }

    private static void writeFields(MasterState.AppView app, ObjectNode json, Instant now) {
        json.put("id", app.id().toString())
                .put("starttime", now.minus(app.age()).toEpochMilli())
                .put("name", app.name())
                .put("cores", countCores(app))
                .put("memoryperexecutor", app.resourceRequest().executorMemoryMiB())
                .put("state", app.state().name())
                .put("duration", app.duration().toMillis());
    }
}
