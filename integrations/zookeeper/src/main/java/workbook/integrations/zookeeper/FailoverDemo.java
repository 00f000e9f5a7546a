package workbook.integrations.zookeeper;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.curator.test.TestingServer;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.Demo;

/** Runs a word count, kills the leader during the job, and shows the failover to a standby master. */
public final class FailoverDemo implements Demo {
    @Override
    public String getModuleId() {
        return "05";
    }

    @Override
    public Optional<String> getOptionName() {
        return Optional.of("zookeeper");
    }

    @Override
    public String getTitle() {
        return "Failover to a standby master";
    }

    @Override
    public void run(Path input, CommandContext context) throws IOException, InterruptedException {
        PrintWriter out = context.out();
        out.println("Two masters and two workers run as separate processes. ZooKeeper runs in this process, and\n"
                + "expires a master's session after " + FailoverScenario.SESSION_SECONDS + " s without a heartbeat.\n");
        Path output = context.tempDirectory().resolve("counts");
        try (TestingServer zookeeper =
                        EmbeddedZooKeeper.start(context.tempDirectory().resolve("zookeeper"));
                FailoverScenario scenario = new FailoverScenario(context, zookeeper.getConnectString())) {
            scenario.run(input, output);
        }
        out.println("\nThe counts equal an independent count: "
                + ReferenceWordCount.formatSummary(ReferenceWordCount.verifyOutput(input, output)) + ".");
    }
}
