package workbook.cli.launch;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import workbook.cli.build.LibraryClassPath;
import workbook.kit.spi.CommandContext;

/** Starts child workbook processes and terminates them when this process exits. Thread-safe. */
public final class ChildProcessLauncher implements CommandContext.ProcessLauncher {
    private static final String PARENT_PID_PROPERTY = "workbook.parent";
    private static final long POLL_MILLIS = 100;

    private final Path root;
    private final Path tempDirectory;
    private final boolean useStudentCode;
    private final List<Process> processes = new ArrayList<>();
    private boolean closed;

    ChildProcessLauncher(Path root, Path tempDirectory, boolean useStudentCode) {
        this.root = root;
        this.tempDirectory = tempDirectory;
        this.useStudentCode = useStudentCode;
    }

    /**
     * Makes a child process exit when its parent has exited, because a parent cannot stop its children after SIGKILL.
     */
    static void exitWithParent() {
        Long parent = Long.getLong(PARENT_PID_PROPERTY);
        if (parent == null) {
            return;
        }
        Runnable checkParent = () -> {
            if (!ProcessHandle.current().parent().map(ProcessHandle::pid).equals(Optional.of(parent))) {
                System.exit(1);
            }
        };
        var _ = Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "parent-watch"))
                .scheduleWithFixedDelay(checkParent, 0, POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public synchronized Process start(List<String> arguments) throws IOException {
        if (closed) {
            throw new IOException("the command is shutting down");
        }
        List<String> command = new ArrayList<>();
        command.add(LibraryClassPath.JAVA_EXECUTABLE);
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> !option.startsWith("-agentlib"))
                .forEach(command::add);
        // workbook.cmd passes a relative root where the absolute one is outside the ANSI code page.
        command.add("-Dworkbook.root=" + System.getProperty("workbook.root", root.toString()));
        command.add("-D" + PARENT_PID_PROPERTY + "=" + ProcessHandle.current().pid());
        // The temporary files of a killed child are then deleted with this command's temporary directory.
        command.add("-Djava.io.tmpdir=" + tempDirectory);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), "workbook.cli.Main"));
        command.addAll(arguments);
        if (useStudentCode && !arguments.contains("--mine")) {
            command.add("--mine");
        }
        Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
        processes.add(child);
        return child;
    }

    synchronized void killAll() {
        closed = true;
        processes.forEach(Process::destroyForcibly);
        processes.forEach(child -> child.onExit().join());
    }
}
