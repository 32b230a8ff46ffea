import { toQueryString } from "../api.ts";
import {
  EmptyState,
  getUserHash,
  Heading,
  Tag,
  Time,
  UserLink,
  type ViewProps,
} from "../components/layout.tsx";
import { PagedList } from "../components/paged-list.tsx";
import { Table } from "../components/table.tsx";
import { formatPercent } from "../format.ts";

/** Users by the app's id. */
export function UsersView({ parameters }: ViewProps) {
  const prefix = parameters.get("prefix") ?? "";
  const emptyState = prefix ? (
    <EmptyState title="No id starts with that">
      Case matters. A user with no recent history is not listed:{" "}
      <a href={getUserHash(prefix)}>look up this exact id</a>.
    </EmptyState>
  ) : (
    <EmptyState title="No users yet">A user appears when their browser first binds a device key.</EmptyState>
  );

  function submitSearch(event: SubmitEvent): void {
    event.preventDefault();
    const fields = new FormData(event.target as HTMLFormElement);
    location.hash = `#users${toQueryString({ prefix: String(fields.get("prefix")).trim() })}`;
  }

  return (
    <>
      <Heading title="Users">
        <search>
          <form class="search" onSubmit={submitSearch}>
            <input
              type="search"
              name="prefix"
              defaultValue={prefix}
              aria-label="User id"
              placeholder="The app’s user id, or its start"
              autocapitalize="none"
              spellcheck={false}
            />
            <button type="submit">Find</button>
          </form>
        </search>
      </Heading>
      <div class="card">
        <PagedList route="users" filter={{ prefix }} emptyState={emptyState}>
          {(users) => (
            <Table
              rows={users}
              columns={[
                { header: "User", renderCell: ({ userId }) => <UserLink userId={userId} /> },
                {
                  header: "Profile",
                  renderCell: ({ enrolledAt }) =>
                    enrolledAt ? <Tag tone="good">Enrolled</Tag> : <Tag>Learning</Tag>,
                },
                { header: "Keys", renderCell: ({ keysProgress }) => formatPercent(keysProgress) },
                { header: "Mouse", renderCell: ({ mouseProgress }) => formatPercent(mouseProgress) },
                { header: "Last seen", renderCell: ({ lastSeenAt }) => <Time value={lastSeenAt} /> },
              ]}
            />
          )}
        </PagedList>
      </div>
    </>
  );
}
