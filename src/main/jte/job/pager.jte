@import io.bhealth.web.job.Slice
@param Slice slice
@param int total
@param String url
@if(slice.pages(total) > 1)
  <nav class="pager" aria-label="Pages">
    @if(slice.number() > 1)<a rel="prev" href="${url}page=${slice.number() - 1}#rows">Previous</a>@endif
    <span class="muted">Page ${slice.number()} of ${slice.pages(total)}</span>
    @if(slice.number() < slice.pages(total))<a rel="next" href="${url}page=${slice.number() + 1}#rows">Next</a>@endif
  </nav>
@endif
