package workbook.kit.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import workbook.kit.InvalidInputException;
import workbook.kit.host.Host;
import workbook.kit.net.Address;
import workbook.kit.net.CloseReasons;
import workbook.kit.net.Connection;
import workbook.kit.net.FrameListener;
import workbook.kit.trace.TraceFormatter;

class SimNetworkTest {
    private static final Address SERVER = new Address("b", 1);
    private static final List<Integer> SEQUENCE_NUMBERS =
            IntStream.range(0, 100).boxed().toList();

    private final Simulation sim = Simulation.createTraced(1);
    private final RecordingEndpoint client = new RecordingEndpoint();
    private final RecordingEndpoint server = new RecordingEndpoint();

    @BeforeEach
    void connectNodes() {
        sim.addNode("a", host -> client.host = host);
        sim.addNode("b", host -> {
            server.host = host;
            host.network().listen(SERVER, server);
        });
        client.connectTo(SERVER);
        client.sendNumber(0);
        sim.runFor(ofSeconds(1));
        server.receivedNumbers.clear();
    }

    @Test
    void deliversFramesOnceInOrderAndAsynchronously() {
        SEQUENCE_NUMBERS.forEach(client::sendNumber);
        assertThat(server.receivedNumbers).isEmpty();
        sim.runFor(ofMillis(2));
        assertThat(server.receivedNumbers).isEqualTo(SEQUENCE_NUMBERS);
    }

    @Test
    void dropsConfiguredPercentageInOneDirection() {
        exchangeFramesUnderFault(Fault.ofLoss("a", Fault.ANY, 30));
        assertThat(server.receivedNumbers).hasSizeBetween(55, 85).isSorted();
        assertThat(client.receivedNumbers).isEqualTo(SEQUENCE_NUMBERS);
    }

    @Test
    void duplicatesFramesUnderDuplicationFault() {
        exchangeFramesUnderFault(Fault.ofDuplication("a", "b", 100));
        assertThat(server.receivedNumbers).hasSize(200).hasSameElementsAs(SEQUENCE_NUMBERS);
    }

    @Test
    void reordersFramesWithoutLoss() {
        exchangeFramesUnderFault(Fault.ofReordering(Fault.ANY, "b", ofSeconds(1)));
        assertThat(server.receivedNumbers)
                .isNotEqualTo(SEQUENCE_NUMBERS)
                .containsExactlyInAnyOrderElementsOf(SEQUENCE_NUMBERS);
    }

    @Test
    void preservesOrderWhenDelayFaultEnds() {
        sim.injectFault(Fault.ofDelay("a", "b", ofSeconds(3)).withDuration(ofMillis(500)));
        client.sendNumber(1);
        sim.runFor(ofSeconds(1));
        client.sendNumber(2);
        sim.runFor(ofSeconds(2));
        assertThat(server.receivedNumbers).isEmpty();
        assertThat(sim.getFaultFreeDuration("a", "b")).isZero();
        sim.runUntilFaultsEnd();
        assertThat(server.receivedNumbers).containsExactly(1, 2);
    }

    @Test
    void dropsOneDirectionUnderOneWayPartition() {
        exchangeFramesUnderFault(Fault.ofOneWayPartition("a", "b"));
        assertThat(server.receivedNumbers).isEmpty();
        assertThat(client.receivedNumbers).isEqualTo(SEQUENCE_NUMBERS);
        assertThat(List.of(sim.isPartitioned("a", "b"), sim.isPartitioned("b", "a")))
                .containsExactly(true, false);
    }

    @Test
    void dropsBothDirectionsUntilPartitionHeals() {
        client.sendNumber(-1);
        exchangeFramesUnderFault(Fault.ofPartition("b", Fault.ANY));
        assertThat(List.of(client.receivedNumbers, server.receivedNumbers, client.closeReasons, server.closeReasons))
                .allMatch(List::isEmpty);
        assertThat(sim.isPartitioned("b", "b")).isFalse();

        sim.clearFaults("b");
        client.sendNumber(7);
        sim.runFor(ofSeconds(1));
        assertThat(server.receivedNumbers).containsExactly(7);
        assertThat(sim.getFaultFreeDuration("a", "b")).isEqualTo(ofSeconds(1));
    }

    @Test
    void connectRetriesDuringPartitionUntilTimeout() {
        sim.injectFault(Fault.ofPartition("a", "b").withDuration(ofSeconds(15)));
        client.connectTo(SERVER);
        client.sendNumber(1);
        sim.runFor(ofSeconds(11));
        assertThat(client.closeReasons).containsExactly(CloseReasons.TIMED_OUT);

        client.connectTo(SERVER);
        client.sendNumber(2);
        sim.runFor(ofSeconds(6));
        assertThat(server.receivedNumbers).containsExactly(2);
    }

    @Test
    void connectFailsWhenNoServerListens() {
        sim.injectFault(Fault.ofCrash("b"));
        sim.runFor(ofSeconds(1));
        client.closeReasons.clear();
        List.of(SERVER, new Address("a", 9), new Address("unknown", 1)).forEach(client::connectTo);
        sim.runFor(ofSeconds(1));

        assertThat(client.closeReasons).hasSize(3).containsOnly(CloseReasons.CANNOT_CONNECT);
        assertThat(client.currentConnection.send(new byte[1])).isFalse();
    }

    @Test
    void closeFlushesFramesQueuedWhileConnecting() {
        client.connectTo(SERVER);
        SEQUENCE_NUMBERS.forEach(client::sendNumber);
        client.currentConnection.close();
        assertThat(client.currentConnection.send(new byte[1])).isFalse();
        sim.runFor(ofSeconds(1));

        assertThat(server.receivedNumbers).isEqualTo(SEQUENCE_NUMBERS);
        assertThat(client.closeReasons).containsExactly(CloseReasons.CLOSED_LOCALLY);
        assertThat(server.closeReasons).containsExactly(CloseReasons.CLOSED_BY_PEER);
    }

    @Test
    void defersCloseOfCrashedPeerUntilPartitionHeals() {
        sim.injectFault(Fault.ofPartition("a", "b").withDuration(ofSeconds(5)));
        sim.injectFault(Fault.ofCrash("b"));
        sim.runFor(ofSeconds(4));
        assertThat(client.closeReasons).isEmpty();
        sim.runFor(ofSeconds(3));
        assertThat(client.closeReasons).containsExactly(CloseReasons.CLOSED_BY_PEER);
        assertThat(server.closeReasons)
                .as("a crashed process receives no callback")
                .isEmpty();
    }

    @Test
    void deliversFramesInOrderBeforeCloseAfterPause() {
        List<Frame.Stage> stages = new ArrayList<>();
        sim.addFrameListener((stage, frame) -> stages.add(stage));
        sim.injectFault(Fault.ofPause("b").withDuration(ofSeconds(5)));
        SEQUENCE_NUMBERS.forEach(client::sendNumber);
        client.currentConnection.close();
        sim.runFor(ofSeconds(4));
        assertThat(stages).hasSize(200).containsOnly(Frame.Stage.SENT, Frame.Stage.ARRIVED);
        assertThat(sim.now().durationSince(sim.getLastArrivalTime("a", "b").orElseThrow()))
                .isBetween(ofMillis(3998), ofSeconds(4));
        assertThat(sim.getLastArrivalTime("b", "a")).isEmpty();

        sim.runUntilFaultsEnd();
        assertThat(server.receivedNumbers).isEqualTo(SEQUENCE_NUMBERS);
        assertThat(server.closeReasons).hasSize(1);
        assertThat(stages).hasSize(300).endsWith(Frame.Stage.READ);
    }

    @Test
    void closesConnectionWhoseListenerThrows() {
        client.currentConnection.send(new byte[0]);
        client.sendNumber(1);
        sim.runFor(ofSeconds(1));

        assertThat(server.receivedNumbers).isEmpty();
        assertThat(server.closeReasons).singleElement().asString().startsWith(CloseReasons.INVALID_FRAME);
        assertThat(client.closeReasons).containsExactly(CloseReasons.CLOSED_BY_PEER);
    }

    @Test
    void dropFramesIfDropsOnlyMatchingFrames() {
        sim.dropFramesIf(frame -> frame.getBytes()[0] == 2);
        List.of(1, 2, 3).forEach(client::sendNumber);
        sim.runFor(ofSeconds(1));

        assertThat(server.receivedNumbers).containsExactly(1, 3);
        assertThat(sim.getTraceLog().orElseThrow().getEvents())
                .map(TraceFormatter::formatSentence)
                .contains("b does not receive a frame from a: the network drops it");
    }

    @Test
    void deliverFrameNextOverridesDeliveryOrder() {
        List.of(1, 2, 3).forEach(client::sendNumber);
        long lastFrameId = sim.getPendingFrames().get(2).getId();
        sim.deliverFrameNext(lastFrameId);
        assertThat(server.receivedNumbers).containsExactly(3);
        assertThatThrownBy(() -> sim.deliverFrameNext(lastFrameId)).hasMessageContaining("not in flight");

        sim.runFor(ofSeconds(1));
        assertThat(server.receivedNumbers).containsExactly(3, 1, 2);
    }

    @Test
    void listenRequiresLocalAddressAndUnusedPort() {
        assertThatThrownBy(() -> client.host.network().listen(SERVER, client))
                .isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> server.host.network().listen(SERVER, server))
                .hasMessageEndingWith("the port is in use");
        Address first = client.host.network().listen(new Address("127.0.0.1", 0), client);
        sim.injectFault(Fault.ofRestart("a"));

        assertThat(first.host()).isEqualTo("a");
        assertThat(client.host.network().listen(new Address("a", 0), client)).isNotEqualTo(first);
    }

    private void exchangeFramesUnderFault(Fault fault) {
        sim.injectFault(fault);
        SEQUENCE_NUMBERS.forEach(client::sendNumber);
        SEQUENCE_NUMBERS.forEach(server::sendNumber);
        sim.runFor(ofSeconds(5));
    }

    private static final class RecordingEndpoint implements FrameListener {
        final List<Integer> receivedNumbers = new ArrayList<>();
        final List<String> closeReasons = new ArrayList<>();
        Host host;
        Connection currentConnection;

        void connectTo(Address address) {
            currentConnection = host.network().connect(address, this);
        }

        void sendNumber(int number) {
            currentConnection.send(new byte[] {(byte) number});
        }

        @Override
        public void onFrame(Connection from, byte[] frame) {
            currentConnection = from;
            receivedNumbers.add((int) frame[0]);
        }

        @Override
        public void onClosed(Connection connection, String reason) {
            closeReasons.add(reason);
        }
    }
}
