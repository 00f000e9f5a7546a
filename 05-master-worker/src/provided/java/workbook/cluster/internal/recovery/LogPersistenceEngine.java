package workbook.cluster.internal.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.MemberId;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.recovery.CorruptRecordException;
import workbook.cluster.recovery.MembershipChange;
import workbook.cluster.recovery.PersistenceEngine;
import workbook.cluster.recovery.RecordFormat;
import workbook.kit.net.Address;
import workbook.kit.storage.Storage;

/**
 * A recovery store in one file: a header line with the format version, then one record per change. Opening it writes
 * nothing, so a corrupt file is not modified. Calls must not be concurrent.
 */
public final class LogPersistenceEngine implements PersistenceEngine {
    public static final String FILE_NAME = "members.log";

    private static final byte[] HEADER = "workbook recovery store, version 1\n".getBytes(UTF_8);
    private static final int MAX_FILE_BYTES = 64 << 20;
    private static final int COMPACTION_SLACK_RECORDS = 100;

    private final Storage storage;
    private final RecordFormat format;
    private final List<MemberId> initialMembers;
    private final Set<MemberId> members;
    private int recordCount;

    /** False after opening and after a failed write: the file may end in a torn record, so appending is unsafe. */
    private boolean endsCleanly;

    private LogPersistenceEngine(Storage storage, RecordFormat format, Set<MemberId> members) {
        this.storage = storage;
        this.format = format;
        this.members = members;
        this.initialMembers = List.copyOf(members);
    }

    /**
     * Reads the store from {@code storage}. The store is empty if the file does not exist.
     *
     * @throws IOException if the file is unreadable or corrupt; the message includes the offset of a corrupt record
     */
    public static LogPersistenceEngine open(Storage storage, RecordFormat format) throws IOException {
        Set<MemberId> members = new TreeSet<>(MemberId.ORDER);
        if (storage.list().contains(FILE_NAME)) {
            try {
                for (byte[] payload : format.decodeRecords(readAfterHeader(storage))) {
                    decodeChange(payload).applyTo(members);
                }
            } catch (CorruptRecordException corruption) {
                throw new IOException(
                        "the record at byte " + (HEADER.length + corruption.getOffset()) + " is corrupt", corruption);
            }
        }
        return new LogPersistenceEngine(storage, format, members);
    }

    @Override
    public List<MemberId> getPersistedMembers() {
        return initialMembers;
    }

    @Override
    public synchronized void writeChanges(List<MembershipChange> changes) throws IOException {
        changes.forEach(change -> change.applyTo(members));
        boolean append = endsCleanly && recordCount + changes.size() <= 2 * members.size() + COMPACTION_SLACK_RECORDS;
        endsCleanly = false;
        if (append) {
            storage.append(FILE_NAME, encodeChanges(new byte[0], changes));
            recordCount += changes.size();
        } else {
            storage.replace(
                    FILE_NAME,
                    encodeChanges(
                            HEADER,
                            members.stream().map(MembershipChange::ofAdded).toList()));
            recordCount = members.size();
        }
        endsCleanly = true;
    }

    private static byte[] readAfterHeader(Storage storage) throws IOException {
        if (storage.size(FILE_NAME) > MAX_FILE_BYTES) {
            throw new IOException("the file is larger than the limit of " + MAX_FILE_BYTES + " bytes");
        }
        try (InputStream in = storage.open(FILE_NAME, 0)) {
            if (!Arrays.equals(in.readNBytes(HEADER.length), HEADER)) {
                throw new IOException("the file header is corrupt, or is not version 1");
            }
            return in.readAllBytes();
        }
    }

    private byte[] encodeChanges(byte[] prefix, List<MembershipChange> changes) throws IOException {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        log.writeBytes(prefix);
        for (MembershipChange change : changes) {
            ByteArrayOutputStream payload = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(payload);
            MemberId member = change.member();
            out.writeBoolean(change.kind() == MembershipChange.Kind.ADDED);
            out.writeBoolean(member instanceof WorkerId);
            out.writeUTF(member.address().host());
            out.writeInt(member.address().port());
            out.writeLong(member.incarnation());
            log.writeBytes(format.encodeRecord(payload.toByteArray()));
        }
        return log.toByteArray();
    }

    private static MembershipChange decodeChange(byte[] payload) throws IOException {
        try {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(payload));
            boolean added = in.readBoolean();
            boolean worker = in.readBoolean();
            Address address = new Address(in.readUTF(), in.readInt());
            long incarnation = in.readLong();
            MemberId member = worker ? new WorkerId(address, incarnation) : new AppId(address, incarnation);
            return added ? MembershipChange.ofAdded(member) : MembershipChange.ofRemoved(member);
        } catch (IOException | IllegalArgumentException malformed) {
            throw new IOException("the file contains a malformed record", malformed);
        }
    }
}
