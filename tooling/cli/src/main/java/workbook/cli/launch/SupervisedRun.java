package workbook.cli.launch;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import workbook.cli.files.FileOperations;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.Todo;
import workbook.kit.spi.CommandContext;
import workbook.kit.storage.TempDirectory;

/**
 * Runs a task of module code. A signal, a {@link Todo} or an {@link OutOfMemoryError} on any thread interrupts the
 * task. After a grace period, its child processes are killed and its temporary directory is deleted. Single-use.
 */
public final class SupervisedRun {
    private static final Duration GRACE_PERIOD = Duration.ofSeconds(5);
    private static final int MAX_CAUSE_DEPTH = 20;

    @FunctionalInterface
    public interface Task {
        void run(CommandContext context) throws IOException, InterruptedException;
    }

    private final CompletableFuture<Optional<Throwable>> completion = new CompletableFuture<>();
    private final TempDirectory tempDirectory = FileOperations.runUnchecked(TempDirectory::create);
    private final ChildProcessLauncher processLauncher;
    private final Thread worker;
    private volatile boolean signalled;

    // Released on failure, so that the error can be reported after an OutOfMemoryError.
    private final List<byte[]> memoryReserve = new ArrayList<>(List.of(new byte[1 << 20]));

    public SupervisedRun(Path root, boolean useStudentCode, PrintWriter out, ClassLoader loader, Task task) {
        processLauncher = new ChildProcessLauncher(root, tempDirectory.getPath(), useStudentCode);
        CommandContext context = new CommandContext(out, tempDirectory.getPath(), processLauncher);
        worker = new Thread(() -> runTask(task, context), "command");
        worker.setContextClassLoader(loader);
    }

    /**
     * Blocks until the task ends, and rethrows its failure.
     *
     * @throws CancellationException if a signal is terminating the process
     */
    public void run() {
        Thread onSignal = new Thread(() -> {
            signalled = true;
            reportFailure(new InterruptedException());
            stop();
        });
        Runtime.getRuntime().addShutdownHook(onSignal);
        ChildProcessLauncher.exitWithParent();
        Consumer<Todo> previousListener = Todo.setListener(this::reportFailure);
        Thread.UncaughtExceptionHandler previousHandler = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> reportFailure(error));

        worker.start();
        Optional<Throwable> failure = completion.join();
        stop();
        if (failure.isPresent()) {
            // Keep the handlers installed, so that other failing threads print nothing after the error line.
            throw signalled ? new CancellationException() : translateFailure(failure.get());
        }
        Runtime.getRuntime().removeShutdownHook(onSignal);
        Todo.setListener(previousListener);
        Thread.setDefaultUncaughtExceptionHandler(previousHandler);
    }

    private void runTask(Task task, CommandContext context) {
        try {
            task.run(context);
            completion.complete(Optional.empty());
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            reportFailure(e);
        } finally {
            context.out().flush();
        }
    }

    private void reportFailure(Throwable error) {
        memoryReserve.clear();
        completion.complete(Optional.of(error));
    }

    private synchronized void stop() {
        worker.interrupt();
        try {
            if (!isCallingExit(worker)) {
                worker.join(GRACE_PERIOD.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        processLauncher.killAll();
        try {
            tempDirectory.close();
        } catch (IOException ignored) {
            // The directory is still in use. The next command deletes it.
        }
    }

    /** A thread in {@link System#exit} waits for the shutdown hooks, so a hook cannot join it. */
    private static boolean isCallingExit(Thread thread) {
        return Stream.of(thread.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(Runtime.class.getName())
                        && frame.getMethodName().equals("exit"));
    }

    private static RuntimeException translateFailure(Throwable failure) {
        List<Throwable> causes = Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
                .limit(MAX_CAUSE_DEPTH)
                .toList();
        for (Throwable cause : causes) {
            if (cause instanceof Todo todo) {
                return new RunFailedException("exercise " + todo.getExerciseId() + " is not implemented yet ("
                        + todo.getTask() + "). Work on it with ./workbook watch " + todo.getExerciseId());
            }
            if (cause instanceof OutOfMemoryError) {
                return new RunFailedException(
                        "ran out of memory (" + (Runtime.getRuntime().maxMemory() >> 20)
                                + " MB). Increase the heap, for example with JDK_JAVA_OPTIONS=-Xmx8g");
            }
        }
        return switch (failure) {
            case InvalidInputException _, RunFailedException _, UncheckedIOException _, ProgramException _ ->
                (RuntimeException) failure;
            case IOException e -> new UncheckedIOException(e);
            default -> new RunFailedException("the code threw " + failure + formatLocation(failure), failure);
        };
    }

    private static String formatLocation(Throwable failure) {
        return Stream.of(failure.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("workbook."))
                .findFirst()
                .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("");
    }
}
