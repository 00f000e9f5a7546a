package workbook.dashboard;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import workbook.kit.time.Clock;
import workbook.kit.time.MonotonicTime;

/**
 * The open sessions, keyed by an unguessable id. A session that is idle for {@link #IDLE_TIMEOUT} is closed, which
 * terminates its processes. Thread-safe.
 */
final class SessionRegistry implements AutoCloseable {
    /** Browsers throttle the timers of a background tab to once per minute. */
    static final Duration IDLE_TIMEOUT = Duration.ofMinutes(3);

    private record SessionEntry(ViewerSession session, MonotonicTime lastAccessTime) {}

    private final Clock clock;
    private final int capacity;

    /** Ordered from least to most recently used. */
    private final Map<String, SessionEntry> entries = new LinkedHashMap<>();

    private boolean closed;

    SessionRegistry(Clock clock, int capacity) {
        this.clock = clock;
        this.capacity = capacity;
    }

    /** Adds {@code session} and returns its id. At capacity, evicts the least recently used session. */
    String addSession(ViewerSession session) {
        String sessionId = UUID.randomUUID().toString();
        synchronized (this) {
            entries.put(sessionId, new SessionEntry(session, clock.now()));
        }
        evictSessions();
        return sessionId;
    }

    synchronized Optional<ViewerSession> findSession(String sessionId) {
        Optional<ViewerSession> session =
                Optional.ofNullable(entries.remove(sessionId)).map(SessionEntry::session);
        session.ifPresent(found -> entries.put(sessionId, new SessionEntry(found, clock.now())));
        return session;
    }

    synchronized boolean isFull() {
        return entries.size() >= capacity;
    }

    synchronized List<ViewerSession> getSessions() {
        return entries.values().stream().map(SessionEntry::session).toList();
    }

    void removeSession(String sessionId) {
        SessionEntry entry;
        synchronized (this) {
            entry = entries.remove(sessionId);
        }
        if (entry != null) {
            synchronized (entry.session()) {
                entry.session().close();
            }
        }
    }

    void evictSessions() {
        findSessionsToEvict().forEach(this::removeSession);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        evictSessions();
    }

    private synchronized List<String> findSessionsToEvict() {
        List<String> sessionIds = new ArrayList<>();
        entries.forEach((sessionId, entry) -> {
            boolean expired = clock.now().durationSince(entry.lastAccessTime()).compareTo(IDLE_TIMEOUT) > 0;
            if (closed || expired || entries.size() - sessionIds.size() > capacity) {
                sessionIds.add(sessionId);
            }
        });
        return sessionIds;
    }
}
