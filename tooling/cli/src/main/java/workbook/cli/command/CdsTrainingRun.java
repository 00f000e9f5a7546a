package workbook.cli.command;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import tools.jackson.dataformat.cbor.CBORMapper;
import workbook.cli.build.ClassPathBuilder;
import workbook.cli.catalogue.Workbook;
import workbook.cli.launch.CdsArchive;
import workbook.cli.launch.SupervisedRun;
import workbook.dashboard.WebServer;
import workbook.kit.host.RealHost;
import workbook.kit.net.Address;
import workbook.kit.net.Connection;
import workbook.kit.net.FrameListener;
import workbook.kit.net.JoinToken;

/**
 * The training run of a {@link CdsArchive}: loads the library classes that commands need at startup. It runs no module
 * code, because that may be the student's.
 */
final class CdsTrainingRun {
    private static final Address ANY_PORT = new Address("127.0.0.1", 0);

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_ARRAY)
    @JsonSubTypes(@JsonSubTypes.Type(SampleMessage.class))
    private sealed interface SampleProtocol {}

    private record SampleMessage(
            Address from, int number, long version, Optional<String> note, List<Thread.State> states)
            implements SampleProtocol {}

    private CdsTrainingRun() {}

    public static void main(String[] args) {
        ProcessEnvironment environment = ProcessEnvironment.ofCurrentProcess();
        new WorkbookCommand(environment).run("--help");
        new WorkbookCommand(environment).run("worker", "--cores", "1", "--heartbeat", "1s", "--help");
        Workbook workbook = new Workbook(environment.root());
        workbook.getModulesWithDependencies(workbook.getExercises(error -> {}));
        ClassLoader loader = CdsTrainingRun.class.getClassLoader();
        SupervisedRun.Task task = context -> {
            ClassPathBuilder.warmUpCompiler(context.tempDirectory());
            sendSampleMessage();
        };
        new SupervisedRun(workbook.getRoot(), false, environment.out().getWriter(), loader, task).run();
        System.exit(0);
    }

    private static void sendSampleMessage() throws IOException {
        WebServer.start(ANY_PORT, List.of()).close();
        CBORMapper mapper = CBORMapper.builder().build();
        FirstFrameListener listener = new FirstFrameListener(new CompletableFuture<>());
        try (RealHost host = RealHost.builder("cds-training")
                .token(JoinToken.generateToken())
                .start()) {
            Address address = host.network().listen(ANY_PORT, listener);
            SampleMessage message = new SampleMessage(address, 1, 1, Optional.of("hello"), List.of(Thread.State.NEW));
            host.network().connect(address, listener).send(mapper.writeValueAsBytes(message));
            mapper.readerFor(SampleProtocol.class)
                    .readValue(listener.firstFrame().join());
        }
    }

    private record FirstFrameListener(CompletableFuture<byte[]> firstFrame) implements FrameListener {
        @Override
        public void onFrame(Connection from, byte[] frame) {
            firstFrame.complete(frame);
        }

        @Override
        public void onClosed(Connection connection, String reason) {
            firstFrame.completeExceptionally(new IOException(reason));
        }
    }
}
