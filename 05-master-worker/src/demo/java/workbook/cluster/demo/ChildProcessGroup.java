package workbook.cluster.demo;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import workbook.kit.process.ChildProcess;
import workbook.kit.spi.CommandContext;

/** The child processes of one demo. Closing the group kills them. Not thread-safe. */
public final class ChildProcessGroup implements AutoCloseable {
    private final CommandContext.ProcessLauncher launcher;
    private final List<ChildProcess> processes = new ArrayList<>();

    public ChildProcessGroup(CommandContext.ProcessLauncher launcher) {
        this.launcher = launcher;
    }

    /** Starts a workbook {@code command}, split at each space, and passes its output lines to {@code listener}. */
    public ChildProcess startProcess(String name, String command, Consumer<String> listener) throws IOException {
        ChildProcess child = new ChildProcess(name, launcher.start(List.of(command.split(" ", -1))), listener);
        processes.add(child);
        return child;
    }

    /** Kills the processes in reverse start order, so that no worker logs the loss of its master. */
    @Override
    public void close() {
        processes.reversed().forEach(ChildProcess::close);
    }
}
