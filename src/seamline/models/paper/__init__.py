"""The six models of Jeon and Strube (2020), in torch, and the one loop that trains them."""
