/** ZooKeeper connection settings, shared by the command and the master without a ZooKeeper dependency. */
@NullMarked
package workbook.kit.zookeeper;

import org.jspecify.annotations.NullMarked;
