@import io.bhealth.model.Labels
@import io.bhealth.report.HostGroup
@import io.bhealth.report.HostSummary
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@import java.util.List
@import java.util.Set
@param Frame frame
@param Slice<HostSummary> hosts
@param Set<HostGroup> groups
@param String name
@param List<String> caveats
@template.layout(frame = frame, title = "Hosts", section = "Hosts", content = @`
  <h1>Hosts <small>${hosts.total()}, those that need attention first</small></h1>
  @template.part.caveats(frame = frame, caveats = caveats)
  <form class="filters" action="/hosts">
    <label>Name holds <input name="name" value="${name}" size="14" maxlength="200"></label>
    <label>Group
      <select name="group">
        <option value="">any</option>
        @for(HostGroup group : HostGroup.values())
          <option value="${Labels.of(group)}" selected="${groups.equals(Set.of(group))}">${group.title()}</option>
        @endfor
      </select>
    </label>
    <button>Filter</button>
  </form>
  @if(hosts.items().isEmpty())
    <p>No host matches.</p>
  @else
    @template.part.hostTable(frame = frame, hosts = hosts.items())
  @endif
  @template.part.pager(slice = hosts)
`)
