package workbook.cluster.internal.election;

import java.util.Optional;
import java.util.function.UnaryOperator;
import workbook.actors.api.ActorRef;
import workbook.cluster.api.protocol.MasterMessage;
import workbook.cluster.api.protocol.MasterMessage.AppHeartbeat;
import workbook.cluster.api.protocol.MasterMessage.Heartbeat;
import workbook.cluster.api.protocol.MasterMessage.RegisterWorker;

/** Reads and replaces the ref to which the master replies. Replacing it intercepts all the master's replies. */
final class ReplyAddress {
    private ReplyAddress() {}

    /** Returns the reply ref of {@code message}, or empty for a deregistration. */
    static Optional<ActorRef> of(MasterMessage message) {
        return switch (message) {
            case RegisterWorker request -> Optional.of(request.ref());
            case Heartbeat heartbeat -> Optional.of(heartbeat.ref());
            case AppHeartbeat heartbeat -> Optional.of(heartbeat.client());
            default -> Optional.empty();
        };
    }

    static MasterMessage replaceReplyRef(MasterMessage message, UnaryOperator<ActorRef> mapper) {
        return switch (message) {
            case RegisterWorker(var worker, var ref, var total, var heartbeatInterval, var status) ->
                new RegisterWorker(worker, mapper.apply(ref), total, heartbeatInterval, status);
            case Heartbeat(var worker, var ref, var status) -> new Heartbeat(worker, mapper.apply(ref), status);
            case AppHeartbeat(var app, var sequence, var name, var client, var driver, var request, var released) ->
                new AppHeartbeat(app, sequence, name, mapper.apply(client), driver, request, released);
            default -> message;
        };
    }
}
