package workbook.cluster.internal.process;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import workbook.actors.api.Actor;
import workbook.cluster.api.protocol.PauseHost;
import workbook.kit.host.RealHost;

/** Pauses its {@code host} on receiving {@link PauseHost}, for demos. Confined to the actor. */
final class HostPauseActor extends Actor {
    private final RealHost host;
    private final AsyncConsoleWriter console;

    HostPauseActor(RealHost host, AsyncConsoleWriter console) {
        this.host = host;
        this.console = console;
    }

    @Override
    public void receive(Object message) {
        if (message instanceof PauseHost pause) {
            host.pause();
            console.logLine("Paused for " + pause.duration().toMillis() + " ms");
            // Use the JDK's timer, because the host's timers are paused too.
            CompletableFuture.delayedExecutor(pause.duration().toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
                    .execute(() -> {
                        console.logLine("Resumed");
                        host.resume();
                    });
        } else {
            unhandled(message);
        }
    }
}
