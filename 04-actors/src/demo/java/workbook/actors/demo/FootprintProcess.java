package workbook.actors.demo;

import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorSystem;
import workbook.actors.demo.FootprintProtocol.HeapMeasurement;
import workbook.actors.demo.FootprintProtocol.SpawnActors;
import workbook.kit.RunFailedException;
import workbook.kit.net.Address;
import workbook.kit.process.ChildProcess;

/** The child process that runs {@link FootprintProcessMain}. {@link #close} terminates it. Not thread-safe. */
final class FootprintProcess implements AutoCloseable {
    private static final long MIB = 1L << 20;
    private static final long GIB = 1L << 30;

    private final ChildProcess process;

    FootprintProcess(Process process) {
        this.process = new ChildProcess("the second JVM", process, _ -> {});
    }

    /** Requests {@code actorCount} actors from the child process over TCP, and prints their heap usage. */
    void printFootprint(int actorCount, ActorSystem system, PrintWriter out) throws InterruptedException {
        Address address = Address.parse(process.awaitLine("^" + FootprintProcessMain.LISTENING_PREFIX + "(.+)"));
        String spawnerPath = ActorPath.ofRemote(
                        FootprintProtocol.SYSTEM_NAME, address, "user", FootprintProtocol.SPAWNER_NAME)
                .toString();
        long pid = ProcessHandle.current().pid();
        out.printf(Locale.ROOT, "Two JVMs: process %d asks for %,d actors at%n  %s%n", pid, actorCount, spawnerPath);
        out.flush();

        CompletableFuture<Object> reply =
                system.ask(system.actorSelection(spawnerPath), new SpawnActors(actorCount), DemoFutures.TIMEOUT);
        var _ = process.onExit().thenRun(() -> reply.completeExceptionally(new RunFailedException("it exited")));
        HeapMeasurement measurement = (HeapMeasurement) DemoFutures.awaitResult(reply, "the second JVM");
        if (measurement.heapAfter() >= GIB) {
            throw new RunFailedException(
                    "the idle actors need " + measurement.heapAfter() / MIB + " MiB, which is over 1 GiB");
        }
        out.printf(
                Locale.ROOT,
                "Process %d started %,d in %.1f s. Its heap uses %d MiB: %d bytes each.%n",
                measurement.pid(),
                measurement.actorCount(),
                measurement.elapsed().toMillis() / 1000.0,
                measurement.heapAfter() / MIB,
                (measurement.heapAfter() - measurement.heapBefore()) / measurement.actorCount());
    }

    @Override
    public void close() {
        process.close();
    }
}
