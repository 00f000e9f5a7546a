package workbook.cluster.internal.process;

import java.util.function.Consumer;
import workbook.actors.api.ActorRef;
import workbook.cluster.internal.election.LeaderElectableMaster;
import workbook.cluster.internal.election.LeaderElectionAgent;
import workbook.cluster.internal.election.LeadershipGrant;
import workbook.kit.threads.NamedThreadFactory;

/**
 * Repeats the blocking election calls on a separate thread, and sends each result to the {@link LeaderElectableMaster}.
 * Not thread-safe.
 */
final class LeaderElectionLoop implements AutoCloseable {
    private final NamedThreadFactory threads = new NamedThreadFactory("leader-election");
    private final LeaderElectionAgent election;
    private final ActorRef candidate;
    private final AsyncConsoleWriter console;

    LeaderElectionLoop(LeaderElectionAgent election, ActorRef candidate, AsyncConsoleWriter console) {
        this.election = election;
        this.candidate = candidate;
        this.console = console;
    }

    void start(Consumer<RuntimeException> onFailure) {
        threads.newThread(() -> {
                    try {
                        run();
                    } catch (InterruptedException interrupted) {
                        Thread.currentThread().interrupt();
                    } catch (RuntimeException failure) {
                        onFailure.accept(failure);
                    }
                })
                .start();
    }

    @Override
    public void close() {
        threads.interruptAll();
        threads.joinAll();
    }

    private void run() throws InterruptedException {
        console.logLine("STANDBY: this master accepts no registrations until it is elected");
        while (true) {
            LeadershipGrant grant = election.acquireLeadership();
            console.logLine("Elected: this master leads in " + grant.term());
            candidate.tell(grant);
            String reason = election.renewLeaseUntilLost();
            candidate.tell(new LeaderElectableMaster.RevokedLeadership());
            console.logLine("STANDBY: " + grant.term() + " ended, because " + reason);
        }
    }
}
