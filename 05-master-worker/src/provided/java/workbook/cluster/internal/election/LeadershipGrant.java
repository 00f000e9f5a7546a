package workbook.cluster.internal.election;

import workbook.cluster.api.protocol.Term;
import workbook.cluster.recovery.PersistenceEngine;

/**
 * The result of winning an election.
 *
 * @param store contains the writes of earlier leaders, and rejects every write after another master is elected
 */
public record LeadershipGrant(Term term, PersistenceEngine store, Lease lease) {}
