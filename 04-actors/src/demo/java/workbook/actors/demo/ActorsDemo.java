package workbook.actors.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import workbook.actors.api.ActorEngine;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.internal.job.ActorJobRunner;
import workbook.actors.internal.wiring.WorkbookEngine;
import workbook.calls.internal.job.JobType;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.calls.internal.task.WordTokenizer;
import workbook.kit.host.RealHost;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.Demo;
import workbook.kit.spi.JobRequest;
import workbook.kit.time.Clock;
import workbook.kit.trace.TraceLog;

/** The demo of module 04: head-of-line blocking, the actor API, and the memory footprint of idle actors. */
public final class ActorsDemo implements Demo {
    private static final int API_DEMO_WORD_COUNT = 1_000;
    private static final long SPLIT_BYTES = 16L << 20;

    private final ActorEngine engine = new WorkbookEngine();
    private final int idleActorCount;

    public ActorsDemo() {
        this(1_000_000);
    }

    ActorsDemo(int idleActorCount) {
        this.idleActorCount = idleActorCount;
    }

    @Override
    public String getModuleId() {
        return "04";
    }

    @Override
    public String getTitle() {
        return "One mailbox per actor";
    }

    @Override
    public void run(Path input, CommandContext invocation) throws IOException, InterruptedException {
        run(input, invocation, new TraceLog(Clock.createSystemClock()));
    }

    /** Runs the demo and records this JVM's actor events in {@code log}, which the demo also prints from. */
    public void run(Path input, CommandContext invocation, TraceLog log) throws IOException, InterruptedException {
        PrintWriter out = invocation.out();
        // The second JVM starts concurrently. The job runs first, because it validates the input.
        try (RealHost host = RealHost.builder("local")
                        .trace(log.createTrace("local"))
                        .start();
                FootprintProcess remoteProcess =
                        new FootprintProcess(invocation.processLauncher().start(List.of("demo-peer", getModuleId())))) {
            Map<String, Long> counts = countWords(input, invocation);
            HeadOfLineBlockingDemo.run(engine, out);
            out.println();
            ActorSystem system =
                    engine.start(host, ActorSystemSettings.of("local").withMessageTypes(FootprintProtocol.class));
            new ActorApiDemo(system, log, out).run(WordTokenizer.readFirstWords(API_DEMO_WORD_COUNT, input));
            out.println();
            out.println(
                    "The whole input, by run --on actors: " + ReferenceWordCount.formatSummary(counts) + ", exact.");
            out.println();
            remoteProcess.printFootprint(idleActorCount, system, out);
        }
    }

    private static Map<String, Long> countWords(Path input, CommandContext invocation)
            throws IOException, InterruptedException {
        Path output = invocation.tempDirectory().resolve("counts-on-actors");
        String job = JobType.WORD_COUNT.toString();
        new ActorJobRunner().run(new JobRequest(job, List.of(input), output, 2, SPLIT_BYTES, UTF_8), invocation);
        return ReferenceWordCount.verifyOutput(input, output);
    }
}
