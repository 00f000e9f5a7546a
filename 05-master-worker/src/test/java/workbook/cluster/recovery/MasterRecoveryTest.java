package workbook.cluster.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertThrows;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.MemberId;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.fixtures.MembershipSimulation;
import workbook.cluster.fixtures.StatelessAssertions;
import workbook.cluster.internal.recovery.LogPersistenceEngine;
import workbook.cluster.master.MasterEvent.WorkerRegistered;
import workbook.kit.sim.Fault;
import workbook.kit.sim.FaultProfile;
import workbook.kit.sim.InvariantDescription;
import workbook.kit.storage.Storage;
import workbook.testkit.CallSequence;
import workbook.testkit.Cycles;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Reachability;
import workbook.testkit.SeededValues;
import workbook.testkit.Seeds;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;
import workbook.testkit.sim.SimulationRunner;

@Exercise
@Tag("05")
@Tag("5.8")
class MasterRecoveryTest {
    private static final WorkerId WORKER_A = ClusterTestData.createWorkerId("host-a");
    private static final WorkerId WORKER_B = ClusterTestData.createWorkerId("host-b");
    private static final int FRAMING_BYTES = 12;

    private final RecordFormat format = new ChecksummedRecordFormat();
    private final List<MembershipChange> writes = new ArrayList<>();
    private final Set<MemberId> durableMembers = new HashSet<>();
    private final List<String> replies = new ArrayList<>();
    private ManualJournal journal = createJournal();
    private RecoveryManager recovery = new MasterRecovery(this::writeChange);

    /** A journal whose writes become durable only when a test completes them. */
    interface ManualJournal extends RecoveryJournal {
        /** Completes the oldest pending write and the rest of its batch. Returns false if none is pending. */
        boolean completeNextBatch();
    }

    /** Override to use another journal. Called during construction, so it must not read a field. */
    ManualJournal createJournal() {
        Queue<Runnable> pendingWrites = new ArrayDeque<>();
        return new ManualJournal() {
            @Override
            public void writeChange(MembershipChange change, Runnable onDurable) {
                pendingWrites.add(onDurable);
            }

            @Override
            public boolean completeNextBatch() {
                if (pendingWrites.isEmpty()) {
                    return false;
                }
                pendingWrites.remove().run();
                return true;
            }
        };
    }

    @Nested
    @Step(number = 1, title = "Encode a record")
    class RecordEncoding {
        @Test
        void encodesLengthAndPayloadWithAChecksumEach() {
            assertThat(HexFormat.of().formatHex(format.encodeRecord("123456789".getBytes(UTF_8))))
                    .as("The length, its checksum, the payload, its checksum")
                    .isEqualTo("00000009" + "30d5900b" + "313233343536373839" + "e3069283");
        }

        @Test
        void encodesAnEmptyPayload() {
            assertThat(HexFormat.of().formatHex(format.encodeRecord(new byte[0])))
                    .as("An empty payload has a length of 0 and both checksums")
                    .isEqualTo("00000000" + "48674bc7" + "00000000");
        }

        @Test
        void encodesAPayloadOfAnySize() {
            SeededValues.checkSizes("payload.length", 0, 70_000, size -> {
                byte[] payload = createPayload(size);
                ByteBuffer encoded = ByteBuffer.wrap(format.encodeRecord(payload));

                assertThat(encoded.capacity())
                        .as("A record has 12 bytes more than its payload")
                        .isEqualTo(FRAMING_BYTES + size);
                assertThat(List.of(encoded.getInt(0), encoded.getInt(4), encoded.getInt(8 + size)))
                        .as("The length, its checksum, and the checksum of the payload")
                        .containsExactly(
                                size, computeChecksum(encoded.slice(0, 4)), computeChecksum(encoded.slice(8, size)));
                assertThat(Arrays.mismatch(encoded.array(), 8, 8 + size, createPayload(size), 0, size))
                        .as("The index of the first encoded byte that differs from the payload")
                        .isEqualTo(-1);
                assertThat(Arrays.mismatch(payload, createPayload(size)))
                        .as("The index of the first byte of payload that encodeRecord modified")
                        .isEqualTo(-1);
            });
        }
    }

    @Nested
    @Step(number = 2, title = "Decode a log with a torn record")
    class RecordDecoding {
        @Test
        void decodesEncodedRecords() throws CorruptRecordException {
            assertThat(decodeLog(encodeLog("one", "", "x".repeat(300), "")))
                    .as("Every payload is returned in order, including an empty one")
                    .containsExactly("one", "", "x".repeat(300), "");
            assertThat(decodeLog(encodeLog())).as("An empty log has no records").isEmpty();
        }

        @Test
        void skipsALastRecordTruncatedAtAnyByte() {
            byte[] validLog = encodeLog("kept", "torn");
            for (int length = encodeLog("kept").length; length < validLog.length; length++) {
                byte[] torn = Arrays.copyOf(validLog, length);
                try {
                    assertThat(decodeLog(torn))
                            .as("The log was truncated at byte %d", length)
                            .containsExactly("kept");
                } catch (CorruptRecordException | BufferUnderflowException | IndexOutOfBoundsException thrown) {
                    fail(
                            "Rule 10: a torn last record must be skipped. For %d bytes, decodeRecords threw %s",
                            length, thrown.toString());
                }
            }
        }

        @Test
        void reportsTheOffsetOfACorruptRecord() {
            int recordBytes = FRAMING_BYTES + 3;
            for (int byteIndex = 0; byteIndex < 2 * recordBytes; byteIndex++) {
                byte[] corrupt = encodeLog("one", "two");
                corrupt[byteIndex] ^= 0x01;

                assertCorruptAt(byteIndex / recordBytes * recordBytes, corrupt, "byte " + byteIndex + " is corrupt");
            }
        }

        @Test
        void verifiesTheLengthChecksumOfATrailingHeader() {
            assertCorruptAt(0, new byte[] {0, 0, 0, 9, 1, 2, 3, 4}, "a complete header has an invalid checksum");
        }

        @Test
        @DisplayName("allocates nothing for a length of Integer.MAX_VALUE, and does not overflow")
        void allocatesNothingForAnOversizedLength() throws CorruptRecordException {
            assertThat(decodeLog(HexFormat.of().parseHex("7fffffff" + "ad5f36c0" + "0000000000")))
                    .as("A record that extends past the end of the log is torn")
                    .isEmpty();
            assertCorruptAt(0, HexFormat.of().parseHex("ffffffff" + "ffffffff" + "00000000"), "a length is negative");
        }

        @Test
        void decodesPayloadsOfAnySizeAndContent() throws CorruptRecordException {
            List<byte[]> payloads = new ArrayList<>();
            for (int size : SeededValues.generateSizes(0, 70_000)) {
                payloads.addAll(List.of(createPayload(size), createPayload(size)));
            }
            payloads.addAll(List.of(new byte[12], format.encodeRecord(new byte[1]), createPayload((1 << 20) + 1)));
            byte[] log = concatenate(payloads.stream().map(format::encodeRecord).toArray(byte[][]::new));
            byte[] original = log.clone();

            List<byte[]> decoded = format.decodeRecords(log);

            assertThat(decoded.size())
                    .as("The number of decoded records, including equal ones")
                    .isEqualTo(payloads.size());
            for (int index = 0; index < payloads.size(); index++) {
                assertThat(Arrays.mismatch(decoded.get(index), payloads.get(index)))
                        .as("The index of the first wrong byte in a payload of %d bytes", payloads.get(index).length)
                        .isEqualTo(-1);
            }
            assertThat(Arrays.mismatch(log, original))
                    .as("The index of the first byte of log that decodeRecords modified")
                    .isEqualTo(-1);
        }

        @Test
        void keepsTheCompleteRecordsOfALogTruncatedAtAnyByte() {
            List<String> payloads = List.of("first", "", "x".repeat(20), "");
            for (int count = 0; count < payloads.size(); count++) {
                List<String> complete = payloads.subList(0, count);
                byte[] torn = encodeLog(payloads.get(count));
                for (int length = 0; length < torn.length; length++) {
                    assertTornAfter(complete, Arrays.copyOf(torn, length));
                }
            }
        }

        @Test
        void detectsAnyCorruptBitBeforeATornRecord() {
            byte[] log = encodeLog("one", "", "two", "torn");
            int[] offsets = {0, 15, 27, 42, 50}; // The last entry is the end of the torn record's header.
            for (int recordIndex = 0; recordIndex < offsets.length - 1; recordIndex++) {
                for (int bit = offsets[recordIndex] * 8; bit < offsets[recordIndex + 1] * 8; bit++) {
                    byte[] corrupt = Arrays.copyOf(log, log.length - 1);
                    corrupt[bit / 8] ^= (byte) (1 << (bit % 8));

                    assertCorruptAt(offsets[recordIndex], corrupt, "one bit of byte " + bit / 8 + " is corrupt");
                }
            }
            assertCorruptAt(15, concatenate(encodeLog("one"), new byte[FRAMING_BYTES]), "a record is all zeros");
            byte[] zeroChecksum = encodeLog("one");
            Arrays.fill(zeroChecksum, 11, 15, (byte) 0);
            assertCorruptAt(0, zeroChecksum, "the checksum of a payload is all zeros");
        }

        @Test
        void handlesExtremeLengthsAfterAValidRecord() {
            for (int length : List.of(Integer.MAX_VALUE, Integer.MAX_VALUE - 4, Integer.MAX_VALUE - 20, 1 << 30)) {
                assertTornAfter(List.of("one"), concatenate(encodeHeader(length), new byte[5]));
            }
            for (int length : List.of(-1, -4, -12, Integer.MIN_VALUE)) {
                assertCorruptAt(15, concatenate(encodeLog("one"), encodeHeader(length)), "a length is " + length);
            }
        }

        @Test
        void verifiesNoIncompleteChecksum() {
            byte[] invalidHeader = HexFormat.of().parseHex("80000000" + "01020304");
            for (int length = 1; length < invalidHeader.length; length++) {
                assertTornAfter(List.of("one"), Arrays.copyOf(invalidHeader, length));
            }
            for (int checksumBytes = 0; checksumBytes < 4; checksumBytes++) {
                assertTornAfter(List.of("one"), concatenate(encodeHeader(3), new byte[3 + checksumBytes]));
            }
        }

        @Test
        void decodesALongLogAndReportsItsFirstCorruptRecord() throws CorruptRecordException {
            byte[] log = encodeLog(Collections.nCopies(20_000, "one").toArray(String[]::new));
            assertThat(format.decodeRecords(log).size())
                    .as("The number of decoded records")
                    .isEqualTo(20_000);

            int recordBytes = FRAMING_BYTES + 3;
            log[19_000 * recordBytes + 8] ^= 1;
            log[19_001 * recordBytes] ^= 1;

            assertCorruptAt(19_000 * recordBytes, log, "a corrupt payload precedes a corrupt header");
        }

        @Test
        void decodesALengthThatNeedsAllFourBytes() throws CorruptRecordException {
            int size = (1 << 24) + 1;
            byte[] log = format.encodeRecord(new byte[size]);

            assertThat(format.decodeRecords(log).stream()
                            .map(payload -> payload.length)
                            .toList())
                    .as("The lengths of the decoded payloads. The format has no maximum length")
                    .containsExactly(size);
            log[size] ^= 1;
            assertCorruptAt(0, log, "a byte near the end of a large payload is corrupt");
        }

        @Test
        void isStateless() throws CorruptRecordException {
            decodeLog(encodeLog("one"));

            StatelessAssertions.assertStateless(format, ByteBuffer.class);
        }

        private void assertTornAfter(List<String> complete, byte[] torn) {
            byte[] log = concatenate(encodeLog(complete.toArray(String[]::new)), torn);
            String description = "Rule 10: after %d complete records, the torn record %s must be skipped"
                    .formatted(complete.size(), HexFormat.of().formatHex(torn));
            List<String> decoded = new ArrayList<>();

            assertDoesNotThrow(description, () -> decoded.addAll(decodeLog(log)));
            assertThat(decoded).as(description).isEqualTo(complete);
        }

        private static byte[] encodeHeader(int length) {
            ByteBuffer header = ByteBuffer.allocate(8).putInt(length);
            return header.putInt(computeChecksum(header.slice(0, 4))).array();
        }

        private static byte[] concatenate(byte[]... parts) {
            ByteArrayOutputStream log = new ByteArrayOutputStream();
            Stream.of(parts).forEach(log::writeBytes);
            return log.toByteArray();
        }

        private void assertCorruptAt(int offset, byte[] log, String description) {
            CorruptRecordException thrown = assertThrows(
                    "Rule 10: " + description + ". Treating a corrupt record as torn loses members without an error",
                    CorruptRecordException.class,
                    () -> decodeLog(log));

            assertThat(thrown.getOffset())
                    .as("The offset of the record's first byte")
                    .isEqualTo(offset);
        }

        private byte[] encodeLog(String... payloads) {
            return concatenate(Stream.of(payloads)
                    .map(payload -> format.encodeRecord(payload.getBytes(UTF_8)))
                    .toArray(byte[][]::new));
        }

        private List<String> decodeLog(byte[] log) throws CorruptRecordException {
            return format.decodeRecords(log).stream()
                    .map(payload -> new String(payload, UTF_8))
                    .toList();
        }
    }

    @Nested
    @Step(number = 3, title = "Persist before replying")
    class WriteAhead {
        @Test
        void repliesOnlyOnceTheWriteIsDurable() {
            registerMember(WORKER_A, "reply");

            assertThat(writes)
                    .as("Rule 9: a new member is written to the journal")
                    .containsExactly(MembershipChange.ofAdded(WORKER_A));
            assertThat(replies)
                    .as("Rule 9: a reply before the write is durable acknowledges a member that a crash can lose")
                    .isEmpty();
            finishWrites();
            assertThat(replies).as("The reply runs once the write is durable").containsExactly("reply");
        }

        @Test
        void defersADuplicateUntilThePendingWriteCompletes() {
            registerMember(WORKER_A, "first");
            registerMember(WORKER_A, "second");

            assertThat(replies)
                    .as("Rule 9: a member with a pending write is not yet durable")
                    .isEmpty();
            finishWrites();
            assertThat(replies)
                    .as("The latest reply runs, and runs last")
                    .endsWith("second")
                    .doesNotHaveDuplicates();
            assertThat(writes).as("A duplicate registration needs no write").hasSize(1);
        }

        @Test
        void repliesImmediatelyToAPersistedMember() {
            registerMember(WORKER_A, "first");
            finishWrites();
            registerMember(WORKER_A, "second");

            assertThat(replies).as("A persisted member gets an immediate reply").containsExactly("first", "second");
            assertThat(writes).as("A duplicate registration needs no write").hasSize(1);
        }

        @Test
        void tracksPendingRepliesPerMember() {
            registerMember(WORKER_A, "host-a");
            registerMember(ClusterTestData.APP_ID, "app");
            journal.completeNextBatch();

            assertThat(replies)
                    .as("Rule 9: only the first member's write is durable")
                    .containsExactly("host-a");
        }

        @Test
        void writesAMemberRemovalOnce() {
            registerMember(WORKER_A, "reply");
            finishWrites();
            recovery.unpersistMember(WORKER_A);
            recovery.unpersistMember(WORKER_A);
            recovery.unpersistMember(WORKER_B);

            assertThat(writes)
                    .as("A removal is written only for a persisted member")
                    .containsExactly(MembershipChange.ofAdded(WORKER_A), MembershipChange.ofRemoved(WORKER_A));
        }

        @Test
        void persistsAMemberAgainDuringItsPendingRemoval() {
            registerMember(WORKER_A, "first");
            finishWrites();
            recovery.unpersistMember(WORKER_A);
            registerMember(WORKER_A, "second");

            assertThat(replies)
                    .as("Rule 9: the member's removal is pending, so it must be persisted again")
                    .containsExactly("first");
            finishWrites();
            assertThat(writes)
                    .as("Rule 9: the member is written again after its removal")
                    .endsWith(MembershipChange.ofRemoved(WORKER_A), MembershipChange.ofAdded(WORKER_A));
            assertThat(replies)
                    .as("The second reply runs once the second write is durable")
                    .containsExactly("first", "second");
        }

        @Test
        void treatsAMemberAsPersistedInsideItsReply() {
            recovery.persistMember(WORKER_A, () -> {
                registerMember(WORKER_A, "nested");
                replies.add("outer");
            });
            finishWrites();

            assertThat(replies)
                    .as("A reply may call persistMember, and its member is then already persisted")
                    .containsExactly("nested", "outer");
            assertThat(writes).as("A duplicate registration needs no write").hasSize(1);
        }

        @Test
        void letsAReplyUnpersistAndPersistItsMember() {
            Cycles.checkCycles("registration", _ -> {
                writes.clear();
                replies.clear();
                recovery.persistMember(WORKER_A, () -> {
                    recovery.unpersistMember(WORKER_A);
                    recovery.persistMember(WORKER_A, () -> {
                        replies.add("second");
                        recovery.unpersistMember(WORKER_A);
                    });
                });
                finishWrites();

                MembershipChange added = MembershipChange.ofAdded(WORKER_A);
                MembershipChange removed = MembershipChange.ofRemoved(WORKER_A);
                assertThat(writes)
                        .as("Each of two replies unpersisted its member. Update the state before you run a reply")
                        .containsExactly(added, removed, added, removed);
                assertThat(replies)
                        .as("A reply that an earlier reply registered runs once")
                        .containsExactly("second");
            });
        }

        @Test
        void retainsNoFinishedReplyAndNoRemovedMember() {
            Reachability reachability = Reachability.of(recovery, MasterRecoveryTest.this);
            Runnable reply = replies::clear;
            recovery.persistMember(WORKER_A, reply);
            finishWrites();

            reachability.assertReleased("A reply that has run is released", reply);
            reachability.assertNoGrowth("An unpersisted member is released", 20, number -> {
                WorkerId worker = ClusterTestData.createWorkerId("host-b", number);
                registerMember(worker, "first");
                registerMember(worker, "second");
                finishWrites();
                recovery.unpersistMember(worker);
                finishWrites();
            });
        }

        @Test
        void releasesASupersededReplyAndAnImmediateReply() {
            Reachability reachability = Reachability.of(recovery, MasterRecoveryTest.this);
            List<Runnable> callbacks = List.of(replies::clear, replies::clear, replies::clear);
            recovery.persistMember(WORKER_A, callbacks.get(0));
            recovery.persistMember(WORKER_A, callbacks.get(1));
            finishWrites();
            recovery.persistMember(WORKER_A, callbacks.get(2));

            callbacks.forEach(reply -> reachability.assertReleased("A reply that is not pending is released", reply));
        }

        @Test
        void distinguishesSimilarMembers() {
            SimilarIds.checkStringPairs(host -> ClusterTestData.createWorkerId(host), (first, second) -> {
                replies.clear();
                registerMember(first, "first");
                registerMember(second, "second");
                finishWrites();
                assertThat(replies).as("Each member gets its own reply").containsExactly("first", "second");

                recovery.unpersistMember(first);
                finishWrites();
                assertThat(durableMembers)
                        .as("Rule 9: only the first member is removed")
                        .containsExactly(second);
                recovery.unpersistMember(second);
                finishWrites();
            });
        }

        @Test
        void tracksHundredsOfMembers() {
            List<String> hosts =
                    IntStream.range(0, 300).mapToObj(number -> "host-" + number).toList();
            Cycles.checkCycles("registration", _ -> {
                replies.clear();
                hosts.forEach(host -> registerMember(ClusterTestData.createWorkerId(host), host));
                finishWrites();

                assertThat(replies).as("Each member gets one reply").isEqualTo(hosts);
                assertThat(writes.size()).as("Each member is written once").isEqualTo(hosts.size());
            });
        }

        @Test
        void letsAReplyPersistAnotherMember() {
            recovery.persistMember(WORKER_A, () -> registerMember(WORKER_B, "nested"));
            journal.completeNextBatch();
            assertThat(replies)
                    .as("Rule 9: the write that the reply started is not durable yet")
                    .isEmpty();

            finishWrites();

            assertThat(replies)
                    .as("The nested reply runs once its own write is durable")
                    .containsExactly("nested");
        }
    }

    @Nested
    @Step(number = 4, title = "Await the persisted members")
    class MemberRecovery {
        private static final InvariantDescription WRITE_AHEAD_RULE = new InvariantDescription(
                "Rule 9: a member is persisted before it is acknowledged.", "which member would a crash lose?");

        @Test
        void awaitsTheStoredMembersAndNoOthers() {
            recovery.restoreMembers(List.of(WORKER_A, ClusterTestData.APP_ID));
            registerMember(WORKER_B, "reply");
            finishWrites();

            assertThat(recovery.getAwaitedMembers())
                    .as("Only the restored members are awaited")
                    .containsExactlyInAnyOrder(WORKER_A, ClusterTestData.APP_ID);
        }

        @Test
        void stopsAwaitingAMemberThatRegistersForSpark46346() {
            recovery.restoreMembers(List.of(WORKER_A, WORKER_B));
            registerMember(WORKER_A, "reply");

            assertThat(recovery.getAwaitedMembers())
                    .as("SPARK-46346: a persisted worker that registers again must no longer be awaited")
                    .containsExactly(WORKER_B);
            assertThat(replies).as("A persisted member gets an immediate reply").containsExactly("reply");
            assertThat(writes)
                    .as("A restored member is already persisted, so it needs no write")
                    .isEmpty();
        }

        @Test
        void unpersistsAndStopsAwaitingARemovedMember() {
            recovery.restoreMembers(List.of(WORKER_A));
            recovery.unpersistMember(WORKER_A);

            assertThat(recovery.getAwaitedMembers())
                    .as("An unpersisted member is not awaited")
                    .isEmpty();
            assertThat(writes)
                    .as("The removal must be written, or the next master would await the member")
                    .containsExactly(MembershipChange.ofRemoved(WORKER_A));
        }

        @Test
        void persistsBeforeReplyingUnderCrashesAndTornWrites() {
            SimulationRunner.runSeeds(15, sim -> {
                MembershipSimulation cluster = new MembershipSimulation(sim);
                cluster.addMaster(host -> Optional.of(openStore(host.storage())), event -> {
                    if (event instanceof WorkerRegistered registered
                            && !openStore(sim.getNode(MembershipSimulation.MASTER_NODE)
                                            .getFiles())
                                    .getPersistedMembers()
                                    .contains(registered.worker())) {
                        sim.reportViolation(
                                WRITE_AHEAD_RULE,
                                "master acknowledges "
                                        + registered.worker().address().host() + " before it is persisted");
                    }
                });
                List<String> workers = cluster.addStubWorkers(3);
                sim.injectShrinkableFaults(FaultProfile.ofWindow(ofSeconds(20))
                        .withMaxFaults(8)
                        .withFaults(Set.of(Fault.Kind.RESTART), workers)
                        .withFaults(Fault.STORAGE, List.of(MembershipSimulation.MASTER_NODE))
                        .withFaults(Fault.PROCESS, List.of(MembershipSimulation.MASTER_NODE)));
                cluster.assertAllRegisteredWithin(ofSeconds(40));
            });
        }

        @Test
        void stopsAwaitingAMemberBeforeItsReplyRuns() {
            Set<MemberId> awaitedInReply = new HashSet<>();
            recovery.restoreMembers(List.of(WORKER_A, WORKER_B));

            recovery.persistMember(WORKER_A, () -> awaitedInReply.addAll(recovery.getAwaitedMembers()));

            assertThat(awaitedInReply)
                    .as("The awaited members inside the reply, where the master checks whether recovery has ended")
                    .containsExactly(WORKER_B);
        }

        @Test
        void letsAnImmediateReplyUnpersistARestoredMember() {
            WorkerId restored = ClusterTestData.createWorkerId("restored");
            recovery.restoreMembers(List.of(restored));
            recovery.persistMember(
                    SimilarIds.copyOf(restored), () -> recovery.unpersistMember(SimilarIds.copyOf(restored)));
            finishWrites();

            registerMember(restored, "reply");

            assertThat(writes)
                    .as("Rule 9: the reply unpersisted its member, so the next registration needs a write")
                    .containsExactly(MembershipChange.ofRemoved(restored), MembershipChange.ofAdded(restored));
        }

        @Test
        void awaitsEveryRestoredIncarnationOfAnAddress() {
            WorkerId restarted = ClusterTestData.createWorkerId("host-a", 2);
            recovery.restoreMembers(List.of(WORKER_A, restarted));
            registerMember(restarted, "reply");

            assertThat(recovery.getAwaitedMembers())
                    .as("Each incarnation is a distinct member, which is awaited until it registers or is unpersisted")
                    .containsExactly(WORKER_A);
        }

        @Test
        void followsRule9InAnySequenceOfCalls() {
            List<MemberId> members = List.of(
                    WORKER_A,
                    new AppId(WORKER_A.address(), WORKER_A.incarnation()),
                    ClusterTestData.createWorkerId("host-a", 2),
                    WORKER_B);
            CallSequence.checkRandomSequences(calls -> {
                List<MemberId> stored = new ArrayList<>(members.subList(0, 2));
                Set<MemberId> awaited = new HashSet<>(stored);
                Set<MemberId> registered = new HashSet<>(stored);
                Map<MemberId, Runnable> latestPendingReplies = new HashMap<>();
                writes.clear();
                durableMembers.clear();
                durableMembers.addAll(stored);
                journal = createJournal();
                recovery = new MasterRecovery(MasterRecoveryTest.this::writeChange);
                recovery.restoreMembers(stored);

                calls.addCommand(
                        "persistMember(%s, reply)",
                        members, member -> {
                            boolean isNew = registered.add(member);
                            boolean isDurable = !isNew && !latestPendingReplies.containsKey(member);
                            Runnable reply = createCheckedReply(member, latestPendingReplies);
                            latestPendingReplies.put(member, reply);
                            awaited.remove(member);
                            recovery.persistMember(SimilarIds.copyOf(member), reply);
                            assertThat(latestPendingReplies.containsKey(member))
                                    .withFailMessage(
                                            isDurable
                                                    ? "A persisted member must get an immediate reply"
                                                    : "Rule 9: the reply ran before its write was durable")
                                    .isEqualTo(!isDurable);
                            assertWrites(
                                    "Only a new member is written",
                                    isNew ? List.of(MembershipChange.ofAdded(member)) : List.of());
                        });
                calls.addCommand(
                                "unpersistMember(%s)",
                                members, member -> {
                                    awaited.remove(member);
                                    recovery.unpersistMember(SimilarIds.copyOf(member));
                                    assertWrites(
                                            "A removal is written only for a persisted member",
                                            registered.remove(member)
                                                    ? List.of(MembershipChange.ofRemoved(member))
                                                    : List.of());
                                })
                        .onlyIfArgument(member -> !latestPendingReplies.containsKey(member));
                calls.addCommand("journal.completeNextBatch()", journal::completeNextBatch);
                calls.addInvariant(
                        "The restored members " + stored + " are awaited until they register or are unpersisted",
                        _ -> assertThat(Set.copyOf(recovery.getAwaitedMembers()))
                                .isEqualTo(awaited));
                calls.addFinalCheck("Once all writes are durable", _ -> {
                    finishWrites();
                    assertThat(latestPendingReplies.keySet())
                            .as("The members whose latest reply never ran")
                            .isEmpty();
                    assertThat(durableMembers).as("The members in the store").isEqualTo(registered);
                    assertThat(stored)
                            .as("The argument of restoreMembers must not be modified")
                            .isEqualTo(members.subList(0, 2));
                });
            });
        }

        /** Returns a reply that checks rule 9, and removes itself from {@code latestPendingReplies}. */
        private Runnable createCheckedReply(MemberId member, Map<MemberId, Runnable> latestPendingReplies) {
            return new Runnable() {
                private int runCount;

                @Override
                public void run() {
                    runCount++;
                    assertThat(runCount).as("A reply runs at most once").isOne();
                    assertThat(durableMembers)
                            .as("Rule 9: the durable members when a reply runs")
                            .contains(member);
                    latestPendingReplies.remove(member, this);
                }
            };
        }

        private void assertWrites(String description, List<MembershipChange> expected) {
            assertThat(writes).as(description).isEqualTo(expected);
            writes.clear();
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(MasterRecovery.class, ChecksummedRecordFormat.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidLocks();
        }

        private PersistenceEngine openStore(Storage storage) {
            try {
                return LogPersistenceEngine.open(storage, format);
            } catch (IOException e) {
                throw new AssertionError(
                        "Rule 10: a crash must not make the store unreadable, but " + e.getMessage(), e);
            }
        }
    }

    private void registerMember(MemberId member, String reply) {
        recovery.persistMember(SimilarIds.copyOf(member), () -> replies.add(reply));
    }

    private void finishWrites() {
        boolean completed;
        do {
            completed = journal.completeNextBatch();
        } while (completed);
    }

    private void writeChange(MembershipChange change, Runnable onDurable) {
        writes.add(change);
        journal.writeChange(change, () -> {
            change.applyTo(durableMembers);
            onDurable.run();
        });
    }

    private static byte[] createPayload(int size) {
        byte[] payload = new byte[size];
        new SplittableRandom(Seeds.getFirstSeed()).nextBytes(payload);
        return payload;
    }

    private static int computeChecksum(ByteBuffer bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return (int) checksum.getValue();
    }
}
