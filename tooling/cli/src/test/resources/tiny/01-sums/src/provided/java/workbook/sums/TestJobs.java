package workbook.sums;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.Demo;
import workbook.kit.spi.JobRequest;
import workbook.kit.spi.JobRunner;

/** Test jobs, each of which triggers one behaviour that the command must handle. */
public final class TestJobs implements JobRunner, Demo {
    @Override
    public String getName() {
        return "calls";
    }

    @Override
    public void run(JobRequest request, CommandContext context) throws IOException, InterruptedException {
        switch (request.job()) {
            case "echo" -> context.out().println(request);
            case "double" -> {
                CountDownLatch done = new CountDownLatch(1);
                CompletableFuture.runAsync(() -> {
                    context.out().println("doubled: " + Wiring.doubler().applyAsInt(21));
                    done.countDown();
                });
                done.await();
            }
            case "exhaust-heap" -> {
                for (List<long[]> allocations = new ArrayList<>(); ; ) {
                    allocations.add(new long[100_000]);
                }
            }
            case "parent" -> {
                Process child =
                        context.processLauncher().start(List.of("run", "wait", "x", "--output=x", "--on=calls"));
                child.inputReader()
                        .lines()
                        .filter("waiting"::equals)
                        .findFirst()
                        .orElseThrow();
                awaitInterrupt(context);
            }
            case "wait" -> awaitInterrupt(context);
            default -> throw new InvalidInputException("no job is called " + request.job());
        }
    }

    private static void awaitInterrupt(CommandContext context) throws InterruptedException {
        try {
            context.out().println("waiting");
            new CountDownLatch(1).await();
        } finally {
            context.out().println("cleaned up");
        }
    }

    @Override
    public String getModuleId() {
        return "01";
    }

    @Override
    public String getTitle() {
        return "The first line";
    }

    @Override
    public void run(Path input, CommandContext context) throws IOException {
        context.out().println(Files.readAllLines(input).get(0));
    }
}
