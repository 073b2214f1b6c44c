@import io.bhealth.web.Slice
@param Slice<?> slice
@param String anchor = ""
@if(slice.previous() != null || slice.next() != null)
  <nav class="pager" aria-label="Pages">
    <span class="muted">${slice.range()}</span>
    @if(slice.previous() != null)<a rel="prev" href="${slice.previous() + anchor}">← Previous</a>@endif
    @if(slice.next() != null)<a rel="next" href="${slice.next() + anchor}">Next →</a>@endif
  </nav>
@endif
