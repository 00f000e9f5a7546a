package workbook.cluster.demo.web;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.net.Address;
import workbook.kit.process.ChildProcess;
import workbook.kit.sim.Fault;
import workbook.kit.spi.CommandContext;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceReader;

/**
 * One node of a {@link MultiProcessClusterRun}. Each incarnation is a {@link NodeProcessMain} on the same port.
 * Thread-safe.
 */
final class NodeProcess {
    /** The trace detail key for the address on which a process listens. */
    static final String ADDRESS = "address";

    private final String name;
    private final CommandContext.ProcessLauncher launcher;
    private final Consumer<TraceEvent> listener;
    private final Consumer<RunFailedException> onFailure;
    private final CompletableFuture<Address> address = new CompletableFuture<>();
    private @Nullable ChildProcess process;

    /** Incremented by {@link #kill}, so that the remaining output of a killed process is ignored. */
    private volatile int incarnation = 1;

    NodeProcess(
            String name,
            CommandContext.ProcessLauncher launcher,
            Consumer<TraceEvent> listener,
            Consumer<RunFailedException> onFailure) {
        this.name = name;
        this.launcher = launcher;
        this.listener = listener;
        this.onFailure = onFailure;
    }

    /** Returns a future that completes when the first incarnation is listening. */
    CompletableFuture<Address> getAddress() {
        return address;
    }

    synchronized void start(List<String> arguments) {
        int port = address.isDone() ? address.join().port() : 0;
        int startedIncarnation = incarnation;
        List<String> command = new ArrayList<>(
                List.of("demo-peer", "05", name, String.valueOf(port), String.valueOf(startedIncarnation)));
        command.addAll(arguments);
        try {
            process = new ChildProcess(
                    name,
                    launcher.start(command),
                    line -> startedIncarnation != incarnation || handleTraceLine(line),
                    onFailure);
        } catch (IOException e) {
            onFailure.accept(new RunFailedException("cannot start " + name + ": " + e.getMessage(), e));
        }
    }

    /** Replaces the process's active faults with {@code faults}. */
    synchronized void sendActiveFaults(List<Fault.Kind> faults) {
        if (process != null) {
            process.sendLine(faults.stream().map(Fault.Kind::name).collect(Collectors.joining(" ")));
        }
    }

    /** Kills the process and waits for it to exit, which releases its port. */
    synchronized void kill() {
        if (process != null) {
            incarnation = incarnation + 1;
            process.kill();
            process = null;
        }
    }

    /** Returns {@code false} if {@code line} is not a trace event. */
    private boolean handleTraceLine(String line) {
        if (!line.startsWith("{") || !line.endsWith("}")) {
            return false;
        }
        try {
            TraceEvent event = TraceReader.parseEvent(line);
            listener.accept(event);
            event.findDetail(ADDRESS).map(Address::parse).ifPresent(address::complete);
        } catch (InvalidInputException e) {
            onFailure.accept(new RunFailedException(name + " printed an invalid trace event: " + e.getMessage(), e));
        }
        return true;
    }
}
