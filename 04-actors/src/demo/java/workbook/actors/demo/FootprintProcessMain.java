package workbook.actors.demo;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.ActorSystemSettings;
import workbook.actors.api.Props;
import workbook.actors.api.SystemEvent;
import workbook.actors.internal.wiring.WorkbookEngine;
import workbook.kit.host.RealHost;
import workbook.kit.net.Address;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.DemoSubprocess;

/** The demo's child process: an actor system on loopback with one {@link IdleActorSpawner}. */
public final class FootprintProcessMain implements DemoSubprocess {
    /** The prefix of the output line that reports the bound address to the parent process. */
    static final String LISTENING_PREFIX = "Listening on ";

    @Override
    public String getModuleId() {
        return "04";
    }

    @Override
    public void run(List<String> arguments, CommandContext invocation) throws InterruptedException {
        try (RealHost host = RealHost.builder(FootprintProtocol.SYSTEM_NAME).start()) {
            ActorSystemSettings settings = ActorSystemSettings.of(FootprintProtocol.SYSTEM_NAME)
                    .withBindAddress(new Address("127.0.0.1", 0))
                    .withMessageTypes(FootprintProtocol.class);
            ActorSystem system = new WorkbookEngine().start(host, settings);
            CountDownLatch disconnected = new CountDownLatch(1);
            system.addEventListener(event -> {
                if (event instanceof SystemEvent.Disassociated) {
                    disconnected.countDown();
                }
            });
            system.actorOf(Props.of(IdleActorSpawner::new), FootprintProtocol.SPAWNER_NAME);
            invocation.out().println(LISTENING_PREFIX + system.getAddress().orElseThrow());
            invocation.out().flush();
            disconnected.await();
        }
    }
}
