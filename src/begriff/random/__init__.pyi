from .models import bernoulli as bernoulli
from .models import dirichlet as dirichlet
from .models import fixed_density as fixed_density
from .models import mixed as mixed
from .swaps import swapped as swapped
