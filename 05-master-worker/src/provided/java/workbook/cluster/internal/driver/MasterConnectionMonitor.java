package workbook.cluster.internal.driver;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import workbook.actors.api.SystemEvent;
import workbook.cluster.internal.client.ClientEvent;
import workbook.cluster.internal.election.LeaderProxyEvent;
import workbook.cluster.internal.election.UnreachableMasters;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.net.Address;
import workbook.kit.net.CloseReasons;

/**
 * Aborts the job when the master is unreachable for too long. If the master never replied, its address is treated as
 * invalid. Otherwise tasks continue while the driver waits for it to reconnect. Confined to the driver actor.
 */
final class MasterConnectionMonitor {
    private final UnreachableMasters unreachableMasters;
    private final Consumer<DriverEvent> listener;
    private final Consumer<RuntimeException> abortJob;

    /** Receives the heartbeats. Differs from {@code master}, the last one that replied, during a failover. */
    private Address leader;

    private Address master;
    private boolean standbyReplied;

    /** Whether a leader was selected or {@code LeaderUnavailable} was reported. */
    private boolean leaderStatusReported;

    private boolean everReplied;
    private boolean connected;
    private boolean waitingReported;

    MasterConnectionMonitor(
            List<Address> masters, Consumer<DriverEvent> listener, Consumer<RuntimeException> abortJob) {
        this.unreachableMasters = new UnreachableMasters(masters);
        this.leader = masters.get(0);
        this.master = leader;
        this.listener = listener;
        this.abortJob = abortJob;
    }

    void handleClientEvent(ClientEvent clientEvent, boolean hasExecutors) {
        switch (clientEvent) {
            case ClientEvent.MasterConnected _ -> {
                everReplied = true;
                connected = true;
                master = leader;
                listener.accept(new DriverEvent.MasterConnected(master));
            }
            case ClientEvent.MasterUnresponsive unresponsive -> handleUnresponsiveMaster(unresponsive, hasExecutors);
            case ClientEvent.LeaderStatusChanged leader -> handleLeaderEvent(leader.event());
            case ClientEvent.ApplicationFailed _ ->
                abortJob.accept(
                        new RunFailedException("the master removed the application after repeated executor failures"));
            case ClientEvent.Rejected rejected ->
                abortJob.accept(new RunFailedException("the master at " + master + " is at its limit of "
                        + rejected.maxActiveApps() + " active applications. Submit the job again after one finishes"));
            default -> {}
        }
    }

    void handleDisassociated(SystemEvent.Disassociated closed) {
        unreachableMasters.recordDisconnect(closed);
        if (!everReplied && unreachableMasters.areAllUnreachable()) {
            abortWithConnectionError();
        }
    }

    void onTick(boolean hasExecutors) {
        if (hasExecutors) {
            waitingReported = false;
        } else if (connected && !waitingReported) {
            waitingReported = true;
            listener.accept(new DriverEvent.WaitingForExecutors());
        }
    }

    private void handleUnresponsiveMaster(ClientEvent.MasterUnresponsive unresponsive, boolean hasExecutors) {
        if (connected) {
            connected = false;
            listener.accept(new DriverEvent.MasterDisconnected(master));
        }
        if (!everReplied) {
            unresponsive
                    .reason()
                    .ifPresentOrElse(
                            reason -> handleDisassociated(new SystemEvent.Disassociated(master, reason)),
                            () -> checkFirstReplyTimeout(unresponsive.timeSinceLastReply()));
        } else if (!hasExecutors
                && unresponsive.timeSinceLastReply().compareTo(DriverSettings.MASTER_RECONNECT_TIMEOUT) > 0) {
            abortJob.accept(new RunFailedException("the master at " + master + " has been unreachable for "
                    + unresponsive.timeSinceLastReply().toSeconds() + " s, and the job has no executors"));
        }
    }

    private void handleLeaderEvent(LeaderProxyEvent event) {
        unreachableMasters.markReachable(event.master());
        if (event instanceof LeaderProxyEvent.LeaderSelected) {
            leader = event.master();
            leaderStatusReported = true;
        } else if (event instanceof LeaderProxyEvent.StandbyDetected) {
            standbyReplied = true;
        }
    }

    private void checkFirstReplyTimeout(Duration elapsed) {
        if (!standbyReplied) {
            if (elapsed.compareTo(DriverSettings.FIRST_REPLY_TIMEOUT) > 0) {
                abortWithConnectionError();
            }
        } else if (elapsed.compareTo(DriverSettings.ELECTION_TIMEOUT) > 0) {
            abortJob.accept(new InvalidInputException("only a standby master replied in " + elapsed.toSeconds()
                    + " s: list every master, and check that each can reach ZooKeeper"));
        } else if (!leaderStatusReported) {
            leaderStatusReported = true;
            listener.accept(new DriverEvent.LeaderUnavailable());
        }
    }

    private void abortWithConnectionError() {
        abortJob.accept(new InvalidInputException(unreachableMasters
                .findRejection()
                .filter(rejection -> rejection.reason().startsWith(CloseReasons.WRONG_TOKEN))
                .map(rejection ->
                        "the master at " + rejection.address() + " uses a different join token: pass it with --token")
                .orElseGet(() -> "there is no master at " + unreachableMasters.formatReasons())));
    }
}
