package workbook.cli.build;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs the compiler on a separate thread, because a short source file can overflow its stack or take exponential time.
 * Both are reported as compile errors, and the next job gets a new compiler. Not thread-safe.
 */
final class TimeLimitedCompiler {
    @FunctionalInterface
    interface Job<T> {
        T runOn(Javac compiler) throws IOException, CompilationException;
    }

    private static final Duration MAX_CPU_TIME = Duration.ofSeconds(60);

    // Created lazily, so that a command without cache misses never loads the compiler.
    private @Nullable Javac javac;

    <T> T runJob(Job<T> job) throws CompilationException {
        Javac compiler = javac == null ? new Javac() : javac;
        javac = compiler;
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = Thread.ofPlatform().name("javac").daemon().start(() -> {
            try {
                result.complete(job.runOn(compiler));
            } catch (IOException | CompilationException | RuntimeException | Error e) {
                result.completeExceptionally(e);
            }
        });
        return switch (awaitFailure(result, thread)) {
            case null -> result.join();
            case IOException e -> throw new UncheckedIOException(e);
            case CompilationException e -> throw e;
            case TimeoutException _ ->
                throw discardCompiler(compiler, "after " + MAX_CPU_TIME.toSeconds() + " s of CPU");
            case Throwable e -> {
                // The compiler wraps unexpected exceptions.
                Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
                throw discardCompiler(compiler, "with " + cause.getClass().getSimpleName());
            }
        };
    }

    private CompilationException discardCompiler(Javac compiler, String reason) {
        javac = null;
        String message = "the compiler aborted " + reason + ". Is an expression very long, or nested very deeply?";
        return new CompilationException(List.of(new CompileError(compiler.getCurrentFile(), 0, 0, message, "")));
    }

    /** The compiler cannot be cancelled, so after a timeout {@code thread} runs until the command exits. */
    private static @Nullable Throwable awaitFailure(CompletableFuture<?> future, Thread thread) {
        while (!future.handle((_, _) -> true)
                .completeOnTimeout(false, 1, TimeUnit.SECONDS)
                .join()) {
            if (ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId()) > MAX_CPU_TIME.toNanos()) {
                future.completeExceptionally(new TimeoutException());
            }
        }
        return future.handle((_, failure) -> failure).join();
    }
}
